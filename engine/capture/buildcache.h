#pragma once

#include "engine/base/device.h"

#include <optional>
#include <string>
#include <string_view>

namespace ndtune {

/// The binary that a driver made of one source, kept in ndtune/builds under the user's cache folder. The source must
/// read no files, since their content is not part of the key.
class CachedBuild {
public:
    CachedBuild(const DeviceInfo& device, std::string_view source, std::string_view options);

    std::optional<std::string> find() const;
    void store(std::string_view binary) const;

private:
    std::string m_key;
};

} // namespace ndtune
