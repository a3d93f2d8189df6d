#pragma once

#include "engine/analyser/cursor.h"
#include "engine/analysis/kerneltree.h"

namespace ndtune {

TreeType treeTypeOf(const SyntaxType& type);

/// All of a variable but where it is written.
TreeVariable treeVariableOf(const Cursor& declaration);

/// Clang's text for a type or a declaration, without the address space that it adds to every private variable.
std::string withoutPrivateSpace(std::string text);

} // namespace ndtune
