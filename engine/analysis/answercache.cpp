#include "engine/analysis/answercache.h"

#include "engine/base/diskcache.h"
#include "engine/base/hash.h"

#include <cstdlib>

namespace ndtune {

namespace {

/// An entry is the hash of its maker, and the reply.
DiskCache replyCache()
{
    const char* chosen = std::getenv("NDTUNE_ANALYSER_CACHE");
    return {chosen != nullptr && *chosen != '\0' ? chosen : userCacheFolder("analyser"), ".reply"};
}

} // namespace

std::optional<std::string> findCachedReply(const std::string& key, const std::string& maker)
{
    const std::string makerHash = contentHash(maker);
    auto entry = replyCache().find(key);
    if (!entry || (!maker.empty() && !entry->starts_with(makerHash)))
        return std::nullopt;
    entry->erase(0, makerHash.size());
    return entry;
}

void cacheReply(const std::string& key, const std::string& maker, const std::string& reply)
{
    replyCache().store(key, contentHash(maker) + reply);
}

} // namespace ndtune
