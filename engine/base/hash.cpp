#include "engine/base/hash.h"

#include "engine/base/format.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace ndtune {

std::string contentHash(std::string_view bytes)
{
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return formatText("{:016x}{:016x}", hash.high64, hash.low64);
}

} // namespace ndtune
