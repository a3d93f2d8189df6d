#include "engine/search/outcome.h"

#include <array>

namespace ndtune {

namespace {
constexpr std::array<std::string_view, 7> statusNames{"ok",      "wrong",       "overrun",     "crashed",
                                                      "timeout", "build_error", "launch_error"};
}

std::string toString(Status status)
{
    return std::string(statusNames.at(static_cast<std::size_t>(status)));
}

std::optional<Status> parseStatus(std::string_view text)
{
    for (std::size_t index = 0; index < statusNames.size(); ++index) {
        if (statusNames[index] == text)
            return static_cast<Status>(index);
    }
    return std::nullopt;
}

} // namespace ndtune
