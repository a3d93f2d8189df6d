#include "engine/search/run.h"

#include "engine/base/format.h"

#include <algorithm>
#include <cmath>

namespace ndtune {

std::vector<double> Trial::timesMs() const
{
    const bool onlyWarmUps = std::ranges::all_of(samples, [](const Sample& s) { return s.phase == Phase::WarmUp; });
    std::vector<double> times;
    for (const Sample& sample : samples) {
        if (onlyWarmUps || sample.phase != Phase::WarmUp)
            times.push_back(sample.ms);
    }
    return times;
}

double Trial::medianMs() const
{
    auto times = timesMs();
    std::ranges::sort(times);
    return times.empty() ? 0 : (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;
}

std::size_t Run::add(const Measurement& measurement)
{
    const auto [entry, isNew] = m_places.try_emplace(measurement.configuration, m_trials.size());
    if (isNew)
        m_trials.push_back({.configuration = measurement.configuration});
    Trial& trial = m_trials[entry->second];
    const Outcome& outcome = measurement.outcome;

    const bool possibleTime = std::isfinite(outcome.ms) && outcome.ms > 0;
    if (possibleTime)
        trial.samples.push_back({outcome.ms, static_cast<std::uint32_t>(m_launches), measurement.phase,
                                 measurement.atSeconds, outcome.stageMs});
    if (trial.status == Status::Ok && outcome.status != Status::Ok) {
        trial.status = outcome.status;
        trial.detail = outcome.detail;
    } else if (trial.status == Status::Ok && !possibleTime) {
        trial.status = Status::LaunchError;
        trial.detail = formatText("a time of {} ms is impossible", outcome.ms);
    }
    trial.verified = trial.status == Status::Ok && (trial.verified || outcome.checked);

    // A hazard may be found by a trace alone, with no launch on the device.
    if (outcome.status != Status::Hazard || outcome.checked)
        ++m_launches;
    m_overheads.buildMs += outcome.buildMs;
    m_overheads.firstLaunchMs += outcome.firstLaunchMs;
    m_overheads.transferMs += outcome.transferMs;
    m_overheads.checkMs += outcome.checkMs;
    return entry->second;
}

std::optional<std::size_t> Run::find(const Configuration& configuration) const
{
    const auto found = m_places.find(configuration);
    return found == m_places.end() ? std::nullopt : std::optional(found->second);
}

} // namespace ndtune
