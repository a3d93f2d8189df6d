#pragma once

#include "engine/draft/draftchoices.h"
#include "engine/draft/kernelfile.h"
#include "engine/draft/problemdraft.h"
#include "engine/draft/scalarparts.h"

namespace ndtune {

/// Works out the draft of a kernel from its source alone.
class DraftBuilder {
public:
    /// Throws InputError for an argument that no problem file can give.
    DraftBuilder(const KernelFile& file, ModelledKernel kernel);

    struct Built {
        DraftChoices choices;
        ProblemDraft draft;
        Size3 trialSize{};
        /// The integer arguments that a trial may change, by their symbols, the least certain first; and whether to 0.
        std::vector<std::pair<std::size_t, bool>> adjustable;
        std::vector<std::string> reals; ///< the names of the floating-point parts that it may change
        bool guessesLocalSize = false;
        bool growsWithGroup = false;
        double bytes = 0;
        bool fits = true;     ///< its numbers fit their types, its images usual devices, and its work is modest
        bool isModest = true; ///< in memory too
    };

    const ModelledKernel& kernel() const { return m_kernel; }
    DraftChoices firstChoices() const;
    /// Makes the sizes smaller until the problem is modest, or as long as that saves much.
    Built build(DraftChoices choices) const;

private:
    Built buildExactly(const DraftChoices& choices) const;

    const KernelFile& m_file;
    ModelledKernel m_kernel;
    std::vector<ScalarPart> m_parts;
};

} // namespace ndtune
