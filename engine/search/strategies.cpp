#include "engine/search/strategies.h"

#include "engine/search/strategy.h"

#include <algorithm>
#include <array>

namespace ndtune {

std::span<const StrategyEntry> searchStrategies()
{
    static constexpr std::array<StrategyEntry, 5> list{{
        {Mode::Auto, "auto", "A model chooses what to try next, and when to stop", bayesianStrategy},
        {Mode::Rapid, "rapid", "ACL's shortest list", listStrategy},
        {Mode::Normal, "normal", "ACL's default list", listStrategy},
        {Mode::Exhaustive, "exhaustive", "ACL's longest list", listStrategy},
        {Mode::Full, "full", "Every legal configuration, several times each", fullStrategy},
    }};
    return list;
}

const StrategyEntry& strategyFor(Mode mode)
{
    return *std::ranges::find(searchStrategies(), mode, &StrategyEntry::mode);
}

std::string toString(Mode mode)
{
    return strategyFor(mode).name;
}

std::optional<Mode> parseMode(std::string_view text)
{
    const auto found = std::ranges::find(searchStrategies(), text, &StrategyEntry::name);
    return found == searchStrategies().end() ? std::nullopt : std::optional(found->mode);
}

std::vector<std::string> modeNames(bool (*wanted)(Mode))
{
    std::vector<std::string> names;
    for (const StrategyEntry& entry : searchStrategies()) {
        if (wanted == nullptr || wanted(entry.mode))
            names.emplace_back(entry.name);
    }
    return names;
}

} // namespace ndtune
