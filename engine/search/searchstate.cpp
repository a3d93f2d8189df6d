#include "engine/search/searchstate.h"

namespace ndtune {

SearchState::SearchState(const SearchRequest& asked, Executor& executor, RunObserver& observer,
                         const std::stop_token& stop)
    : request(asked), device(asked, executor, observer, stop), baseline(asked.info.baseline), m_observer(observer)
{
    strategy = strategyFor(asked.info.mode).create(*this);
}

void SearchState::warn(const std::string& text)
{
    warnings.push_back(text);
    m_observer.noted(Severity::Warning, text);
}

ExpectedGain SearchState::Ranking::gain() const
{
    if (!baseline || challengers.empty())
        return {};
    return {baseline->value - challengers.front().value, baseline->variance + challengers.front().variance};
}

SearchState::Ranking SearchState::ranking()
{
    Ranking ranking;
    const auto baselineTrial = device.run().find(baseline);
    std::vector<LogTimeEstimate> estimates = device.estimates().working;
    strategy->improve(estimates);
    for (const LogTimeEstimate& time : estimates) {
        if (time.trial == baselineTrial)
            ranking.baseline = time;
        else if (device.trial(time.trial).verified)
            ranking.challengers.push_back(time);
    }
    return ranking;
}

} // namespace ndtune
