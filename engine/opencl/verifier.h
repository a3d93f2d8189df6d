#pragma once

#include "engine/opencl/comparer.h"
#include "engine/opencl/pipeline.h"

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
    void forget();

    /// Sets the outcome's status and detail. Where there is no reference yet, a launch that passes becomes it.
    void judge(Pipeline& pipeline, const CheckPlan& plan, Outcome& outcome);

    /// Empty where the reference lacks that memory.
    std::string expectedBytes(std::size_t memory) const;

private:
    struct Expected {
        cl::Buffer content;
        Scalar scalar = Scalar::UChar;
        std::uint64_t bytes = 0; ///< of records in free order, those in use
        Tolerance tolerance;
        bool fromFile = false;
    };

    void takeReference(Pipeline& pipeline, const CheckPlan& plan);
    void enqueueComparison(Memory& memory, const Expected& expected);
    std::string explain(Memory& memory, Expected& expected, Comparer::Finding finding);
    std::string compareRecords(Pipeline& pipeline, Memory& memory, const Expected& expected) const;

    const Context& m_context;
    Comparer& m_comparer;
    std::map<std::size_t, Expected> m_expected;
    bool m_hasReference = false;
};

} // namespace ndtune
