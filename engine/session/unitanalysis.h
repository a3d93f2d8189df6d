#pragma once

#include "engine/analysis/kernelfacts.h"
#include "engine/analysis/trace.h"
#include "engine/problem/survey.h"
#include "engine/session/tuningunit.h"

#include <map>
#include <optional>
#include <stop_token>
#include <tuple>

namespace ndtune {

/// What the analyser says of a unit's kernels and launches. Where it cannot answer, the answer is null, and the check
/// that was not made is noted. Calls throw Stopped.
class UnitAnalysis {
public:
    UnitAnalysis(const TuningUnit& unit, std::stop_token stop) : m_unit(unit), m_stop(std::move(stop)) {}

    const TuningUnit& unit() const { return m_unit; }
    const KernelFacts* facts(std::size_t stage, const Values& parameters);
    const Trace* trace(const UnitLaunch& launch);

    /// Whether a stage whose size is searched can tell how the launch is cut into groups. Absent where unknown.
    std::optional<bool> dependsOnGroup(const Values& parameters);
    /// The facts of the arguments that a memory, or a view of it, is given to. Absent where a stage has none.
    std::optional<std::vector<ArgumentFacts>> usesOf(std::size_t memory, const Values& parameters);
    /// The buffers in which the stages leave one result for each group.
    std::vector<std::size_t> perGroupOutputs(const Values& parameters);
    /// For the buffers that hold structures with gaps.
    PaddingMasks paddingMasks(const Values& parameters);

    const std::vector<std::string>& checksNotMade() const { return m_checksNotMade; }

private:
    struct MemoryArgument {
        std::size_t memory;
        ArgumentFacts facts;
        bool isPerGroup;
    };

    std::optional<std::vector<MemoryArgument>> memoryArguments(const Values& parameters);
    void noteNotMade(std::string sentence);

    const TuningUnit& m_unit;
    std::stop_token m_stop;
    std::map<std::pair<std::size_t, Values>, std::optional<KernelFacts>> m_facts;
    std::map<std::tuple<std::size_t, Values, Size3>, Trace> m_traces;
    std::vector<std::string> m_checksNotMade;
};

/// The stage's arguments that these variables keep, in the kernel's order.
std::vector<const ArgumentSpec*> presentArguments(const StageSpec& stage, const Variables& variables);

/// "blur.cl:12", without the file's folder.
std::string shortPlace(const Place& place);

} // namespace ndtune
