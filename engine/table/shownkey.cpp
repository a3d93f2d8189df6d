#include "engine/table/shownkey.h"

#include "engine/table/keyparts.h"

namespace ndtune {

std::string shownKey(std::string_view key, std::string_view deviceName)
{
    const bool keepsEnding = deviceName.empty() || deviceName.find("Mali") != std::string_view::npos;
    return std::string(keepsEnding ? key : splitEnding(key).configId);
}

} // namespace ndtune
