#include "engine/space/mode.h"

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
    for (std::size_t index = 0; index < modeNames.size(); ++index) {
        if (modeNames[index] == text)
            return static_cast<Mode>(index);
    }
    return std::nullopt;
}

} // namespace ndtune
