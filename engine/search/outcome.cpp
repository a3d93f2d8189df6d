#include "engine/search/outcome.h"

#include "engine/base/enumnames.h"

#include <array>

namespace ndtune {

namespace {
constexpr std::array<std::string_view, 8> statusNames{"ok",      "wrong",       "overrun",      "crashed",
                                                      "timeout", "build_error", "launch_error", "hazard"};
}

std::string toString(Status status)
{
    return std::string(statusNames.at(static_cast<std::size_t>(status)));
}

std::optional<Status> parseStatus(std::string_view text)
{
    return valueNamed<Status>(statusNames, text);
}

} // namespace ndtune
