#pragma once

#include "engine/opencl/pipeline.h"

namespace ndtune {

/// Runs every stage of a pipeline that has the choice's parameters, as an application would: a size that fails gives
/// way to the stage's own. The times are medians over the repeats.
PassReport runPass(const Problem& problem, Pipeline& pipeline, Choice choice, const std::vector<std::string>& buffers,
                   unsigned repeats);

} // namespace ndtune
