#pragma once

#include "engine/draft/indexranges.h"

namespace ndtune {

/// Sizes and fills a draft's buffers, images and local memory, once its scalars have values.
class DraftMemory {
public:
    DraftMemory(const ModelledKernel& kernel, const DraftChoices& choices, const DraftLaunch& launch,
                IndexRanges& ranges, Amounts& amounts);

    void describe(std::size_t index, ProblemDraft::Argument& argument);

    /// Of what has been described.
    double bytes() const { return m_bytes; }
    bool fitsUsualDevices() const { return m_fits; }
    /// Whether a buffer or an image grows with a local size that is a parameter. Each size would then do other work.
    bool growsWithGroup() const { return m_growsWithGroup; }

private:
    std::vector<const IndexedAccess*> accessesOf(std::size_t index) const;
    /// The bytes that its accesses reach, by each access.
    std::vector<Amount> reachOf(std::size_t index);
    void noteGrowthWithGroup(const Amount& size);
    void describeBuffer(std::size_t index, ProblemDraft::Argument& argument);
    void describeContent(std::size_t index, ProblemDraft::Argument& argument);
    void describeImage(std::size_t index, ProblemDraft::Argument& argument);
    void describeLocal(std::size_t index, ProblemDraft::Argument& argument);
    std::int64_t growthOf(std::size_t index) const;

    const ModelledKernel& m_kernel;
    const DraftChoices& m_choices;
    const DraftLaunch& m_launch;
    IndexRanges& m_ranges;
    Amounts& m_amounts;
    double m_bytes = 0;
    bool m_fits = true;
    bool m_growsWithGroup = false;
};

} // namespace ndtune
