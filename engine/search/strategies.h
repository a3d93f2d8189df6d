#pragma once

#include "engine/space/mode.h"

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ndtune {

class SearchState;
class Strategy;

struct StrategyEntry {
    Mode mode;
    const char* name; ///< as given to --mode and stored in journals
    const char* description;
    std::unique_ptr<Strategy> (*create)(SearchState& state);
};

/// Every strategy, in the order of `Mode`. The installed header's `Tuner::Mode` counts places in this list.
std::span<const StrategyEntry> searchStrategies();
const StrategyEntry& strategyFor(Mode mode);

std::string toString(Mode mode);
std::optional<Mode> parseMode(std::string_view text);
/// The names of all modes, or of those that `wanted` accepts.
std::vector<std::string> modeNames(bool (*wanted)(Mode) = nullptr);

} // namespace ndtune
