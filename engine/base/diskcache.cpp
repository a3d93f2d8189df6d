#include "engine/base/diskcache.h"

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/hash.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <tuple>
#include <vector>

namespace ndtune {

namespace {

constexpr std::uint64_t maxDiskCacheBytes = 256 << 20;

} // namespace

std::string userCacheFolder(const std::string& name)
{
    for (const auto& [variable, below] :
         {std::pair("XDG_CACHE_HOME", "/ndtune/"), std::pair("HOME", "/.cache/ndtune/")}) {
        if (const char* root = ::secure_getenv(variable); root != nullptr && *root != '\0')
            return root + (below + name);
    }
    return {};
}

std::optional<std::string> DiskCache::find(const std::string& key) const
{
    if (m_folder.empty())
        return std::nullopt;
    try {
        // An entry is the hash of its content, and the content.
        const std::size_t digits = contentHash("").size();
        std::string entry = readFile(pathOf(key), maxDiskCacheBytes);
        if (entry.size() < digits || !entry.starts_with(contentHash(std::string_view(entry).substr(digits))))
            return std::nullopt;
        entry.erase(0, digits);
        return entry;
    } catch (const InputError&) {
        return std::nullopt;
    }
}

void DiskCache::store(const std::string& key, std::string_view content) const
{
    if (m_folder.empty())
        return;
    std::error_code error;
    std::filesystem::create_directories(m_folder, error);
    try {
        replaceFile(pathOf(key), contentHash(content).append(content));
    } catch (const Error&) {
        return;
    }
    // This lists the folder for one entry in 256.
    if (key.starts_with("00"))
        prune();
}

void DiskCache::prune() const
{
    namespace fs = std::filesystem;
    constexpr std::uint64_t blockBytes = 4096;
    std::error_code error;
    std::vector<std::tuple<fs::file_time_type, std::uint64_t, fs::path>> entries;
    for (const auto& entry : fs::directory_iterator(m_folder, error)) {
        if (entry.path().extension() == m_suffix)
            entries.emplace_back(entry.last_write_time(error), entry.file_size(error), entry.path());
    }
    std::ranges::sort(entries, std::greater());
    std::uint64_t total = 0;
    for (const auto& [time, bytes, path] : entries) {
        total += bytes + blockBytes;
        if (total > maxDiskCacheBytes)
            fs::remove(path, error);
    }
}

} // namespace ndtune
