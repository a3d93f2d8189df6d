#pragma once

#include "engine/base/value.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ndtune {

enum class AxisKind {
    LocalSize,         ///< one dimension of Configuration::lws
    StageLocalSize,    ///< one dimension of a further stage's local size, in a pipeline that is tuned jointly
    BatchSizeModifier, ///< Configuration::wbsm
    Parameter,
};

/// Files store only an axis's name. These functions are the one place that gives names a meaning.
AxisKind axisKind(std::string_view name);
/// 0, 1 or 2 for an axis of kind LocalSize.
std::optional<std::size_t> localDimension(std::string_view name);
/// "lws_x", or "vertical.lws_x" for a further stage.
std::string localAxisName(std::size_t dimension, const std::string& stage = {});
inline constexpr const char* batchSizeAxisName = "wbsm";

/// One dimension of a space. Numbers ascend. The driver's choice is 0 on all three local axes.
struct Axis {
    std::string name;
    std::vector<Value> values;

    AxisKind kind() const { return axisKind(name); }
    std::optional<std::size_t> localDimension() const { return ndtune::localDimension(name); }
};

} // namespace ndtune
