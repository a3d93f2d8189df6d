#include "engine/capture/buildcache.h"

#include "engine/base/diskcache.h"
#include "engine/base/hash.h"
#include "engine/base/text.h"
#include "engine/capture/folder.h"

namespace ndtune {

namespace {

DiskCache buildCache()
{
    return {userCacheFolder("builds"), ".program"};
}

} // namespace

CachedBuild::CachedBuild(const DeviceInfo& device, std::string_view source, std::string_view options)
    : m_key(contentHash(join({device.platform, device.name, device.version, device.driver, contentHash(source),
                              std::string(trimmed(options))},
                             "\n")))
{
}

std::optional<std::string> CachedBuild::find() const
{
    return buildCache().find(m_key);
}

void CachedBuild::store(std::string_view binary) const
{
    // The entry also holds a hash, which is as long as the key.
    if (!binary.empty() && fitsFileLimit(binary.size() + m_key.size()))
        buildCache().store(m_key, binary);
}

} // namespace ndtune
