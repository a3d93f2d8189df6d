#include "engine/base/aclrelease.h"

#include "engine/base/error.h"
#include "engine/base/text.h"

#include <array>

namespace ndtune {

AclRelease parseAclRelease(std::string_view text)
{
    const auto parts = split(text.starts_with('v') ? text.substr(1) : text, ".");
    std::array<int, 3> numbers{};
    bool valid = parts.size() == 2 || parts.size() == 3;
    for (std::size_t index = 0; valid && index < parts.size(); ++index) {
        const auto number = parseInteger(parts[index]).value_or(-1);
        valid = number >= 0 && number < 1000;
        numbers[index] = static_cast<int>(number);
    }
    const AclRelease release{numbers[0], numbers[1], numbers[2]};
    if (!valid || release < AclRelease{18, 3})
        throw InputError(inQuotes(text) + " is not an ACL release with a tuner; write one like 20.11 or 52.3.0");
    return release;
}

} // namespace ndtune
