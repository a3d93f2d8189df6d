#pragma once

#include "engine/analyser/evaluation.h"

namespace ndtune {

// Expressions that name a place: variables, elements, members, what a pointer points to, and the lanes of a vector.

bool isPointerLike(SyntaxType type);
std::size_t laneCount(const Cursor& expression);

Symbolic advancedByItems(Evaluation& evaluation, const Symbolic& pointer, const Polynomial& items, SyntaxType item);

/// The address of what an expression names. A value that has none is given a variable.
Symbolic addressOf(Evaluation& evaluation, const Cursor& written);

/// What the place holds; for an array, its address.
Symbolic valueAt(Evaluation& evaluation, const Cursor& expression);
Symbolic swizzled(Evaluation& evaluation, const Cursor& expression);

/// Stores what `change` makes of the old value, which is loaded only where `reads` says so. Gives the new value.
Symbolic assign(Evaluation& evaluation, const Cursor& written, bool reads,
                const std::function<Symbolic(const Symbolic&)>& change);

} // namespace ndtune
