#pragma once

#include "engine/draft/indexranges.h"
#include "engine/draft/scalarparts.h"

namespace ndtune {

/// Gives each integer argument a value, from what the kernel does with it and otherwise from its name. One value may
/// need another, so the surest rule that applies is used for one argument at a time.
class ScalarSolver {
public:
    struct Reason {
        std::string text; ///< "bounds x at line 4"; empty where nothing needs saying
        bool isGuess = false;
        bool mayBeZero = true; ///< without taking the kernel's work away
    };

    /// The values go to `ranges`.
    ScalarSolver(const ModelledKernel& kernel, const std::vector<ScalarPart>& parts, const DraftChoices& choices,
                 const DraftLaunch& launch, IndexRanges& ranges, Amounts& amounts);

    /// Also for a part that the model has no symbol for.
    std::pair<Amount, Reason> solutionOf(const ScalarPart& part);

private:
    void assign(std::size_t symbol, const Amount& value, Reason reason);
    const ScalarPart& partOf(std::size_t symbol) const;
    bool mayBeLimit(std::size_t symbol) const;

    void applyChoicesAndNames();
    // Each rule gives false where it has nothing to assign. A lenient one also takes the doubtful cases.
    bool solveBound(bool lenient);
    bool solveLoop(bool lenient);
    bool solveShare();
    bool solveDivisor();
    bool clearWayForBound();
    bool solveStride();
    bool guessNext();
    void makeRoomForHalos();
    const ScalarPart* pairOf(const ScalarPart& part) const;
    Amount guessFor(const ScalarPart& part);
    Amount innerSize(const ScalarPart& part, std::int64_t value);

    const ModelledKernel& m_kernel;
    const IndexModel& m_model;
    const std::vector<ScalarPart>& m_parts;
    const DraftChoices& m_choices;
    const DraftLaunch& m_launch;
    IndexRanges& m_ranges;
    Amounts& m_amounts;
    std::vector<std::pair<Polynomial, Place>> m_tests; ///< of positions, each once
    std::map<std::size_t, Reason> m_reasons;
    std::set<unsigned> m_boundedAxes;
};

} // namespace ndtune
