#include "engine/space/mode.h"

#include "engine/base/enumnames.h"

#include <array>

namespace ndtune {

namespace {
constexpr std::array<std::string_view, 5> modeNames{"auto", "rapid", "normal", "exhaustive", "full"};
}

std::string toString(Mode mode)
{
    return std::string(modeNames.at(static_cast<std::size_t>(mode)));
}

std::optional<Mode> parseMode(std::string_view text)
{
    return valueNamed<Mode>(modeNames, text);
}

} // namespace ndtune
