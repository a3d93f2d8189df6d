#pragma once

#include "engine/session/unitanalysis.h"

#include <functional>

namespace ndtune {

/// The buffers around one more launch of a configuration; empty where that fails.
using Inspector = std::function<std::vector<BufferStates>(const Configuration&)>;

/// Draws the conclusion from the trials whose output differed from that of `reference`.
///
/// Unless `isTrusted`, nothing says which of the sizes is right, and the result becomes inconclusive. So it does where
/// the output is one partial result for each group. Where a trusted size alone is right, that size is fixed.
void judgeDisagreement(UnitAnalysis& analysis, const Run& run, const Configuration& reference, bool isTrusted,
                       const Inspector& inspect, Result& result);

} // namespace ndtune
