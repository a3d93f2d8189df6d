#pragma once

#include "engine/analysis/indexmodel.h"
#include "engine/draft/amounts.h"
#include "engine/draft/draftchoices.h"
#include "engine/draft/problemdraft.h"

namespace ndtune {

/// A draft's global and local size, from the ids that the kernel uses and the group that it is written for.
class DraftLaunch {
public:
    DraftLaunch(const ModelledKernel& kernel, const DraftChoices& choices, Amounts& amounts);

    struct Axis {
        Amount extent = 1; ///< the size that is named after the axis
        Amount global = 1, local = 1, groups = 1;
        std::int64_t offset = 0;
        bool isTuned = false; ///< `local` is a parameter
        bool isFree = false;  ///< the search chooses `local`, which is then lws_x or its kin
    };
    const Axis& axis(std::size_t index) const { return m_axes[index]; }
    Amount items() const { return m_axes[0].global * m_axes[1].global * m_axes[2].global; }
    Amount extents() const { return m_axes[0].extent * m_axes[1].extent * m_axes[2].extent; }
    /// A size to try the draft at.
    Size3 trialSize() const;

    /// Whether the draft names a local size that the source neither requires nor shows to be the only one.
    bool guessesLocalSize() const;
    /// Sets the draft's global size, offset, local sizes and parameters.
    void writeTo(ProblemDraft& draft) const;

private:
    /// What the kernel asks of one axis.
    struct Need {
        std::uint64_t fixed = 0;
        std::uint64_t most = 0;
        bool countsGroups = false; ///< the group's id picks the work, so the global size follows the local size
        bool hasExtent = true;
        bool isGuessed = false; ///< of `fixed`
    };

    Need needOf(std::size_t axis) const;
    bool uses(IndexSymbol::Kind kind, std::size_t axis) const;
    bool hasDefaultLocal() const;
    std::string groupNote() const;

    const ModelledKernel& m_kernel;
    const DraftChoices& m_choices;
    Amounts& m_amounts;
    std::array<Need, 3> m_needs;
    std::array<Axis, 3> m_axes;
    bool m_isTied = false; ///< the problem states the local size
    std::vector<ProblemDraft::Parameter> m_parameters;
};

} // namespace ndtune
