#pragma once

#include "engine/analyser/oclgrind.h"
#include "engine/analysis/traceprofile.h"

#include <functional>
#include <unordered_map>

namespace ndtune {

struct CodeStep {
    enum class Kind { Other, Barrier, ImageAccess };

    LLVMValueRef instruction = nullptr;
    Kind kind = Kind::Other;
    std::uint64_t number = 0; ///< among the kernel's instructions
    bool addressFromData = false;
    /// For a[i][j], the value of j and the length of a row. Passing it can stay within the array.
    LLVMValueRef column = nullptr;
    std::uint64_t columns = 0;
};

struct CodeBlock {
    std::vector<CodeStep> steps;
    WorkCounts work; ///< of one execution
};

/// What can be told from a kernel's instructions without running them.
struct KernelCode {
    explicit KernelCode(LLVMValueRef kernel);

    /// The innermost line that lies in the kernel's own file.
    Place placeOf(LLVMValueRef instruction) const;

    Place place;
    std::vector<CodeBlock> blocks; ///< in the source's order, so a loop's body comes before what follows the loop
    std::unordered_map<const void*, std::uint32_t> blockNumbers;
    bool usesGroup = false;
    bool hasBarriers = false;
    bool branchesVary = false; ///< between work-items
    bool branchesOnData = false;
    bool addressesFromData = false;
};

/// The argument or the array that an instruction reaches in an address space. Where that is chosen at run time, it is
/// the one that passes `isReached`, or else null.
LLVMValueRef accessedVariable(LLVMValueRef instruction, unsigned addressSpace, AccessKind kind,
                              const std::function<bool(LLVMValueRef)>& isReached = {});

/// As in the source.
std::string variableName(LLVMValueRef variable);

} // namespace ndtune
