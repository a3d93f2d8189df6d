#pragma once

#include "engine/analyser/tracerecorder.h"

namespace ndtune {

/// In instructions, so that the same request gives the same answer however busy the machine is.
struct GroupBudget {
    std::uint64_t together = 0; ///< for all of the group's work-items
    std::uint64_t alone = 0;    ///< after that, for the last work-item and the first warp to reach their end
    std::uint32_t lanes = 0;
};

/// What OpenCL leaves open about how a group runs.
struct GroupConditions {
    bool backward = false; ///< the order of its work-items
    /// Each word of its local memory at the start. With 1, storing a zero changes something, and an index that was
    /// never set does no harm.
    std::uint32_t localWord = 1;
};

/// Runs one group of a launch, barrier by barrier.
class GroupRun {
public:
    GroupRun(const oclgrind::KernelInvocation& launch, const KernelCode& code, AccessRecorder& recorder,
             const Size3& id, const GroupConditions& conditions);

    GroupLog run(const GroupBudget& budget);
    /// The instructions that it ran, and the like of them for setting up work-items and pages.
    std::uint64_t spent() const { return m_spent; }

private:
    struct Cursor {
        oclgrind::WorkItem* item = nullptr;
        std::span<const CodeStep> rest; ///< of its block
        const CodeStep* barrier = nullptr;
        bool unsynchronised = false;
    };

    void advance(std::size_t index, std::uint64_t instructions);
    bool runTogether(std::uint64_t budget);
    bool releaseBarrier();
    void finishAlone(const GroupBudget& budget);

    const KernelCode& m_code;
    AccessRecorder& m_recorder;
    bool m_backward;
    GroupLog m_log;
    oclgrind::WorkGroup m_group;
    std::vector<Cursor> m_cursors;
    std::uint32_t m_phase = 0;
    std::uint64_t m_spent = 0;
};

} // namespace ndtune
