#pragma once

#include "engine/draft/scalarvalues.h"

// The rules that give a draft's integer arguments their values. Each assigns one argument, and gives false where it has
// none to assign. A lenient one also takes the doubtful cases.

namespace ndtune {

/// The n of `if (x < n)`.
bool solveBound(ScalarValues& values, bool lenient);
/// Another argument of such a test, so that only the bound is left open.
bool clearWayForBound(ScalarValues& values);
/// The n of `x % n`.
bool solveDivisor(ScalarValues& values);

/// The n of `for (k = 0; k < n; ++k)`.
bool solveLoop(ScalarValues& values, bool lenient);
/// The n of `n / get_num_groups(0)`.
bool solveShare(ScalarValues& values);

/// The n of `a[y * n + x]`.
bool solveStride(ScalarValues& values);
/// Raises the offsets of buffers that a trial found to be read before their start.
void makeRoomForHalos(ScalarValues& values);

/// Assigns all that a trial has chosen, and all whose names leave no doubt.
void applyChoicesAndNames(ScalarValues& values);
/// For an argument that no other rule takes.
Amount guessFor(ScalarValues& values, const ScalarPart& part);
bool guessNext(ScalarValues& values);

} // namespace ndtune
