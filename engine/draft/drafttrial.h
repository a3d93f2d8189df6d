#pragma once

#include "engine/analysis/launchreach.h"
#include "engine/draft/draftbuilder.h"

namespace ndtune {

/// A draft, and what a few groups of its launch did under the analyser.
class DraftTrial {
public:
    /// What is wrong with the work that the launch does, the worst first.
    enum class Fault { WritesNothing, Idle, WritesLittle, ReadsNothing, NotFinite, Constant, None };

    /// Throws Stopped.
    DraftTrial(const KernelFacts& facts, DraftBuilder::Built tried, const std::stop_token& stop);

    DraftBuilder::Built built;
    Trace trace;

    Fault fault() const;
    bool isSound() const { return trace.ran() && trace.hazards.empty() && fault() == Fault::None; }
    /// Uninitialised reads count as half of one in all, since any other hazard hides them.
    double hazardCount() const;
    /// Whether other values could do no better, or the trace cannot tell.
    bool isComplete() const;
    /// Greater for a draft that is nearer to that.
    double merit() const;
    /// Whether it skips some of the other's loads and stores, and makes no others in their place.
    bool runsOnlyPartOf(const DraftTrial& other) const;

    /// The draft, with what is wrong with it and what to edit.
    ProblemDraft reviewed() const;

    /// Null for an argument that is no buffer or image.
    const BufferUse* useOf(std::size_t argument) const;

private:
    void measureOutputs(const KernelFacts& facts);
    std::string faultText() const;

    std::set<std::uint64_t> m_sites; ///< the ids of the loads and stores that ran
    LaunchReach m_reach;
    double m_coverage = 0;         ///< the share of its output that the launch writes, from 0 to 1
    double m_inputShare = 1;       ///< of the buffers and images that the source reads, those that the launch reads too
    bool m_mostItemsWrite = false; ///< to places of their own
    bool m_isConstant = false;
    std::string m_notFinite; ///< an output that mostly is
};

} // namespace ndtune
