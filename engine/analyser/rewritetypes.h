#pragma once

#include "engine/analyser/cursor.h"
#include "engine/analysis/kerneltree.h"

namespace ndtune {

TreeType treeTypeOf(const SyntaxType& type);

/// All of a variable but where it is written.
TreeVariable treeVariableOf(const Cursor& declaration);

/// The kernel under another name, with its macros expanded.
std::string printedKernel(const Cursor& kernel, const std::string& name);

} // namespace ndtune
