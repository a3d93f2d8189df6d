#include "engine/base/size3.h"

#include "engine/base/format.h"
#include "engine/base/text.h"

#include <limits>

namespace ndtune {

std::uint64_t volume(const Size3& size)
{
    std::uint64_t product = 0;
    if (__builtin_mul_overflow(size[0], size[1], &product) || __builtin_mul_overflow(product, size[2], &product))
        return size[2] == 0 ? 0 : std::numeric_limits<std::uint64_t>::max();
    return product;
}

std::string toString(const Size3& size)
{
    return formatText("{{{},{},{}}}", size[0], size[1], size[2]);
}

std::optional<Size3> parseSize(std::string_view text)
{
    text = trimmed(text);
    if (text.starts_with('{') && text.ends_with('}'))
        text = text.substr(1, text.size() - 2);
    const auto parts = split(text, ",;x");
    if (parts.size() > 3)
        return std::nullopt;
    Size3 size = driverChoice;
    for (std::size_t axis = 0; axis < parts.size(); ++axis) {
        const auto number = parseInteger(trimmed(parts[axis]));
        if (!number || *number < 0)
            return std::nullopt;
        size[axis] = static_cast<std::uint64_t>(*number);
    }
    if (size != driverChoice) {
        for (std::size_t axis = parts.size(); axis < 3; ++axis)
            size[axis] = 1;
    }
    return size;
}

} // namespace ndtune
