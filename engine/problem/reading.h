#pragma once

#include "engine/problem/document.h"
#include "engine/problem/problem.h"

namespace ndtune {

// What the readers of a problem file's sections share.

/// One turn of a for_each, or the only turn without one.
struct Turn {
    Names names;
    std::string variable; ///< empty without a loop
    std::string suffix;   ///< "_2"
};

std::vector<Turn> turnsOf(const Node& item, const Names& names);

/// False where an item's `when` rules it out for good. A condition that is still open is left in `when`.
bool readCondition(const Node& item, const Names& names, Expression& when);

/// Reads the file that a node names, and blames the node where it cannot.
InputFile readNamedFile(const Node& node, const Names& names, Problem& problem, std::uint64_t maxBytes);

inline constexpr std::uint64_t maxInputBytes = 4ULL << 30;

/// The index of the buffer that a node names.
std::size_t readMemoryName(const Node& node, const Names& names, const Problem& problem);

MetricSpec readMetric(const Node& owner, const Names& names);
void readMemory(const Node& root, const Names& names, Problem& problem);
void readStages(const Node& root, const Names& names, Problem& problem);
ArgumentSpec readArgument(const Node& node, const Names& names, const Problem& problem);

/// StageSpec::argumentsHash.
std::string hashOfArguments(const Problem& problem, const StageSpec& stage);

} // namespace ndtune
