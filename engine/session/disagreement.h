#pragma once

#include "engine/problem/doubts.h"
#include "engine/session/unitanalysis.h"

#include <functional>

namespace ndtune {

/// The buffers around one more launch of a configuration; empty where that fails.
using Inspector = std::function<std::vector<BufferStates>(const Configuration&)>;

/// What speaks for the size whose output is the reference.
struct ReferenceStanding {
    bool isTrusted = false;
    std::optional<Doubt> guess; ///< where a draft has only guessed that size
};

/// What the user can do about such a guess, in sentences.
std::string adviceOnGuess(const Doubt& guess);

/// Draws the conclusion from the trials whose output differed from that of `reference`.
///
/// Unless it is trusted, nothing says which of the sizes is right, and the result becomes inconclusive. So it does
/// where the output is one partial result for each group. Where a trusted size alone is right, that size is fixed.
void judgeDisagreement(UnitAnalysis& analysis, const Run& run, const Configuration& reference,
                       const ReferenceStanding& standing, const Inspector& inspect, Result& result);

} // namespace ndtune
