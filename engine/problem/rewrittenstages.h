#pragma once

#include "engine/base/rewrittenkernel.h"
#include "engine/problem/problem.h"

#include <memory>

namespace ndtune {

// Rewritten kernels reach a runner as part of the problem: one more of its files, which exists only in memory.

/// In a configuration it holds a recipe. In a problem with alternatives it holds the number of the one that runs, from
/// 1, or 0 for the original.
inline constexpr const char* rewriteAxisName = "rewrite";
inline constexpr const char* alternativeParameterName = "rewrite.number";

using RewrittenKernels = std::vector<std::shared_ptr<const RewrittenKernel>>;

/// The problem with a stage for each kernel right after that stage, of which a parameter chooses one. Their outputs
/// are compared with each other, not with a file or a formula, and exactly unless the problem states a tolerance and
/// `exact` is false.
std::shared_ptr<const Problem> withAlternatives(const Problem& problem, std::size_t stage,
                                                const RewrittenKernels& kernels, bool exact);

/// The problem with these kernels, one or null for each stage, in place of its own.
std::shared_ptr<const Problem> withReplacements(const Problem& problem, const RewrittenKernels& kernels);

/// The last step of reading a problem: makes the changes that the two functions above have noted among its files.
void applyRewrittenKernels(Problem& problem);

/// The pairs of a stage's arguments that share memory. Arguments that `when` leaves out are not counted.
std::vector<std::pair<std::size_t, std::size_t>> overlappingArguments(const Problem& problem, const StageSpec& stage,
                                                                      const Variables& variables);

} // namespace ndtune
