#pragma once

#include "engine/opencl/comparer.h"
#include "engine/opencl/pipeline.h"
#include "engine/problem/hostcomparison.h"
#include "engine/problem/survey.h"

namespace ndtune {

/// What a checked launch runs and looks at.
struct CheckPlan {
    std::size_t end = 0;              ///< it runs the stages up to this one
    std::vector<std::size_t> used;    ///< the memory whose guards are inspected
    std::vector<std::size_t> outputs; ///< the memory that is compared
    std::vector<std::size_t> final;   ///< the outputs that no later stage writes, to which a reference file applies
};

CheckPlan planCheck(const Problem& problem, Pipeline& pipeline, const Scope& scope);

/// Holds a search's reference output, and judges what a launch left behind.
class Verifier {
public:
    Verifier(const Context& context, Comparer& comparer) : m_context(context), m_comparer(comparer) {}

    bool hasReference() const { return m_hasReference; }
    /// Forgets the reference. The masks add to what the types of buffers and arguments say of padding.
    void reset(PaddingMasks masks);

    /// Sets the outcome's status and detail. Where there is no reference yet, a launch that passes becomes it.
    void judge(Pipeline& pipeline, const CheckPlan& plan, Outcome& outcome);

    /// As values of that type. Empty where the reference lacks that memory.
    std::string expectedBytes(std::size_t memory, Scalar scalar) const;

private:
    struct Expected {
        cl::Buffer content;
        Scalar scalar = Scalar::UChar;
        std::uint64_t bytes = 0; ///< of records in free order, those in use
        Tolerance tolerance;
        bool fromFile = false;
        Totals totals; ///< where the buffer holds partial results
    };

    void takeReference(Pipeline& pipeline, const CheckPlan& plan);
    const std::string& paddingMask(const Memory& memory, std::size_t index) const;
    // These two return the difference in words, or nothing.
    std::string explain(Memory& memory, std::size_t index, Comparer::Finding finding);
    std::string compareOnHost(Pipeline& pipeline, std::size_t index) const;
    void enqueueComparison(Memory& memory, std::size_t index);

    const Context& m_context;
    Comparer& m_comparer;
    std::map<std::size_t, Expected> m_expected;
    PaddingMasks m_masks;
    bool m_hasReference = false;
};

} // namespace ndtune
