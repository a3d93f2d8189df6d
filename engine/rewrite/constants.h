#pragma once

#include "engine/rewrite/draft.h"

namespace ndtune {

/// Compiles in the arguments that the recipe names. They stay among the kernel's arguments, unused, so that a program
/// sets them as before. Throws RewriteRefused, and InputError for an argument that the kernel lacks.
void addConstants(Draft& draft);

/// The names of the arguments that the kernel uses and that may be compiled in.
std::vector<std::string> possibleConstants(const KernelTree& tree, const OriginalLaunch& launch, bool withReals);

/// The value as OpenCL C that gives exactly these bytes.
std::string literalOf(const ElementType& type, const std::string& bytes);

} // namespace ndtune
