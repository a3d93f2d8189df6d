#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ndtune {

/// ndtune/NAME in the user's cache folder. Empty where the user has no home.
std::string userCacheFolder(const std::string& name);

/// Results that take long to make, one to a file, for any process. Past 256 MiB the oldest go. A cache that cannot be
/// read or written only costs time, so nothing here throws. Keys are content hashes.
class DiskCache {
public:
    /// With an empty folder it keeps nothing. Files with another `suffix` are left alone.
    DiskCache(std::string folder, std::string suffix) : m_folder(std::move(folder)), m_suffix(std::move(suffix)) {}

    /// Nothing for a missing or damaged entry.
    std::optional<std::string> find(const std::string& key) const;
    void store(const std::string& key, std::string_view content) const;

private:
    std::string pathOf(const std::string& key) const { return m_folder + "/" + key + m_suffix; }
    void prune() const;

    std::string m_folder;
    std::string m_suffix;
};

} // namespace ndtune
