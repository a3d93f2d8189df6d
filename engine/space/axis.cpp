#include "engine/space/axis.h"

#include <algorithm>
#include <array>

namespace ndtune {

namespace {

constexpr std::array<std::string_view, 3> localNames{"lws_x", "lws_y", "lws_z"};

} // namespace

AxisKind axisKind(std::string_view name)
{
    if (localDimension(name))
        return AxisKind::LocalSize;
    if (const auto dot = name.rfind('.'); dot != std::string_view::npos && localDimension(name.substr(dot + 1)))
        return AxisKind::StageLocalSize;
    return name == batchSizeAxisName ? AxisKind::BatchSizeModifier : AxisKind::Parameter;
}

std::optional<std::size_t> localDimension(std::string_view name)
{
    const auto* found = std::ranges::find(localNames, name);
    if (found == localNames.end())
        return std::nullopt;
    return static_cast<std::size_t>(found - localNames.begin());
}

std::string localAxisName(std::size_t dimension, const std::string& stage)
{
    return (stage.empty() ? "" : stage + ".") + std::string(localNames.at(dimension));
}

} // namespace ndtune
