#include "engine/draft/scalarsolver.h"

#include "engine/draft/scalarrules.h"

namespace ndtune {

ScalarSolver::ScalarSolver(const ModelledKernel& kernel, const std::vector<ScalarPart>& parts,
                           const DraftChoices& choices, const DraftLaunch& launch, IndexRanges& ranges,
                           Amounts& amounts)
    : m_values{kernel, kernel.model, parts, choices, launch, ranges, amounts}
{
    std::set<Polynomial> seen;
    for (const IndexComparison& comparison : kernel.model.comparisons) {
        if (const auto test = positionTest(kernel.model, comparison); test && seen.insert(*test).second)
            m_values.positionTests.emplace_back(*test, comparison.place);
    }
    applyChoicesAndNames(m_values);
    while (solveShare(m_values) || solveBound(m_values, false) || solveLoop(m_values, false) ||
           solveDivisor(m_values) || solveBound(m_values, true) || clearWayForBound(m_values) ||
           solveLoop(m_values, true) || solveStride(m_values) || guessNext(m_values)) {
    }
    makeRoomForHalos(m_values);
}

std::pair<Amount, ScalarValues::Reason> ScalarSolver::solutionOf(const ScalarPart& part)
{
    if (!part.symbol)
        return {guessFor(m_values, part), {"", true}};
    return {m_values.ranges.assigned().at(*part.symbol) * part.block, m_values.reasons.at(*part.symbol)};
}

} // namespace ndtune
