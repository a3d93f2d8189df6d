#pragma once

#include "engine/draft/scalarvalues.h"

namespace ndtune {

/// Gives each integer argument a value, from what the kernel does with it and otherwise from its name. One value may
/// need another, so the surest rule that applies is used for one argument at a time.
class ScalarSolver {
public:
    /// The values go to `ranges`.
    ScalarSolver(const ModelledKernel& kernel, const std::vector<ScalarPart>& parts, const DraftChoices& choices,
                 const DraftLaunch& launch, IndexRanges& ranges, Amounts& amounts);

    /// Also for a part that the model has no symbol for.
    std::pair<Amount, ScalarValues::Reason> solutionOf(const ScalarPart& part);

private:
    ScalarValues m_values;
};

} // namespace ndtune
