#pragma once

#include <optional>
#include <string>

namespace ndtune {

// The analyser's replies, one to a file, in $NDTUNE_ANALYSER_CACHE or else in ndtune/analyser under the user's cache
// folder. `maker` tells builds of the analyser apart. A cache that cannot be read or written only costs time.

/// With an empty `maker`, any build's reply will do.
std::optional<std::string> findCachedReply(const std::string& key, const std::string& maker);

void cacheReply(const std::string& key, const std::string& maker, const std::string& reply);

} // namespace ndtune
