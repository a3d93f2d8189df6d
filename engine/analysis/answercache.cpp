#include "engine/analysis/answercache.h"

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

namespace fs = std::filesystem;

constexpr std::uint64_t maxCacheBytes = 256 << 20;
constexpr std::size_t hashDigits = 32;

/// Empty where the user has no home.
fs::path cacheFolder()
{
    for (const auto& [variable, below] :
         {std::pair("NDTUNE_ANALYSER_CACHE", ""), std::pair("XDG_CACHE_HOME", "ndtune/analyser"),
          std::pair("HOME", ".cache/ndtune/analyser")}) {
        if (const char* root = std::getenv(variable); root != nullptr && *root != '\0')
            return fs::path(root) / below;
    }
    return {};
}

/// Removes the oldest replies beyond the limit.
void pruneCache(const fs::path& folder)
{
    constexpr std::uint64_t blockBytes = 4096;
    std::error_code error;
    std::vector<std::tuple<fs::file_time_type, std::uint64_t, fs::path>> entries;
    for (const auto& entry : fs::directory_iterator(folder, error)) {
        if (entry.path().extension() == ".reply")
            entries.emplace_back(entry.last_write_time(error), entry.file_size(error), entry.path());
    }
    std::ranges::sort(entries, std::greater());
    std::uint64_t total = 0;
    for (const auto& [time, bytes, path] : entries) {
        total += bytes + blockBytes;
        if (total > maxCacheBytes)
            fs::remove(path, error);
    }
}

} // namespace

std::optional<std::string> findCachedReply(const std::string& key, const std::string& maker)
{
    const fs::path folder = cacheFolder();
    if (folder.empty())
        return std::nullopt;
    try {
        // The hash of the maker, the hash of the reply, and the reply.
        const std::string entry = readFile(folder / (key + ".reply"), maxCacheBytes);
        if (entry.size() < 2 * hashDigits || (!maker.empty() && !entry.starts_with(contentHash(maker))))
            return std::nullopt;
        std::string reply = entry.substr(2 * hashDigits);
        return entry.substr(hashDigits, hashDigits) == contentHash(reply) ? std::optional(std::move(reply))
                                                                          : std::nullopt;
    } catch (const InputError&) {
        return std::nullopt;
    }
}

void cacheReply(const std::string& key, const std::string& maker, const std::string& reply)
{
    const fs::path folder = cacheFolder();
    if (folder.empty())
        return;
    std::error_code error;
    fs::create_directories(folder, error);
    try {
        replaceFile(folder / (key + ".reply"), contentHash(maker) + contentHash(reply) + reply);
    } catch (const Error&) {
        return;
    }
    // Keys are hashes, so this lists the folder for one reply in 256.
    if (key.starts_with("00"))
        pruneCache(folder);
}

} // namespace ndtune
