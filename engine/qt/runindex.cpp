#include "engine/qt/runindex.h"

#include "engine/search/confirmedtime.h"
#include "engine/session/rewritestage.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ndtune {
namespace {

double middleOf(const std::vector<double>& sorted)
{
    return (sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2;
}

/// How many samples at each end lie outside the median's 95% interval.
std::size_t outsideInterval(std::size_t count)
{
    const auto n = static_cast<double>(count);
    if (count > 1000)
        return static_cast<std::size_t>(n / 2 - 0.98 * std::sqrt(n) - 0.5);
    double term = std::pow(0.5, n);
    double tail = term;
    for (std::size_t outside = 0;; ++outside) {
        term *= static_cast<double>(count - outside) / static_cast<double>(outside + 1);
        tail += term;
        if (tail > 0.025)
            return outside;
    }
}

} // namespace

TrialTimes summariseTimes(std::vector<double> timesMs)
{
    if (timesMs.empty())
        return {};
    std::ranges::sort(timesMs);
    const std::size_t outside = outsideInterval(timesMs.size());
    TrialTimes times{.count = timesMs.size(),
                     .min = timesMs.front(),
                     .median = middleOf(timesMs),
                     .max = timesMs.back(),
                     .low = timesMs[outside],
                     .high = timesMs[timesMs.size() - 1 - outside]};
    for (double& time : timesMs)
        time = std::abs(time - times.median);
    std::ranges::sort(timesMs);
    times.noise = middleOf(timesMs) / times.median;
    return times;
}

std::vector<std::size_t> sortedPlaces(const std::vector<double>& keys, bool descending)
{
    std::vector<std::pair<double, std::size_t>> order;
    for (const double key : keys)
        order.emplace_back(descending && !std::isinf(key) ? -key : key, order.size());
    std::ranges::sort(order, [](const auto& a, const auto& b) {
        return a.first < b.first || (a.first == b.first && a.second < b.second);
    });
    std::vector<std::size_t> places;
    for (const auto& each : order)
        places.push_back(each.second);
    return places;
}

bool varies(const Axis& axis)
{
    const bool hasDriver =
        axis.kind() == AxisKind::LocalSize && !axis.values.empty() && toNumber(axis.values.front()) == 0.0;
    return axis.values.size() > (hasDriver ? 2U : 1U);
}

void setValueOn(Configuration& configuration, const std::string& axisName, const Value& value)
{
    const double number = toNumber(value).value_or(0);
    if (axisKind(axisName) == AxisKind::LocalSize)
        configuration.lws[static_cast<std::size_t>(axisName.back() - 'x')] = static_cast<std::uint64_t>(number);
    else if (axisKind(axisName) == AxisKind::BatchSizeModifier)
        configuration.wbsm = static_cast<int>(number);
    else
        configuration.parameters[axisName] = value;
}

RunIndex::RunIndex(Run run) : m_run(std::move(run)), m_axes(m_run.info.space->axes())
{
    widenAxes({&m_run.info.baseline, &m_run.info.origin});
    for (std::size_t place = 0; place < m_run.trials().size(); ++place)
        summarise(place);
    findFastest();
    placeNewTrials();
    if (m_run.result)
        finish(Result(*m_run.result));
}

void RunIndex::add(std::span<const Measurement> batch)
{
    std::vector<std::size_t> touched;
    for (const Measurement& measurement : batch)
        touched.push_back(m_run.add(measurement));
    std::ranges::sort(touched);
    touched.erase(std::unique(touched.begin(), touched.end()), touched.end());
    const bool leaderChanges = std::ranges::any_of(
        touched, [this](std::size_t place) { return place == m_fastest || place == m_fastestPlain; });
    for (const std::size_t place : touched) {
        summarise(place);
        considerFastest(place);
    }
    if (leaderChanges)
        findFastest();
    placeNewTrials();
}

void RunIndex::finish(const Result& result)
{
    m_run.result = result;
    for (const Configuration* confirmed : {&result.best, &result.baseline}) {
        if (const auto place = m_run.find(*confirmed))
            summarise(*place);
    }
    findFastest();
    m_ties.clear();
    m_isTie.assign(size(), false);
    for (const Configuration& tie : result.ties) {
        if (const auto place = m_run.find(tie); place && tie != result.best)
            m_isTie[m_ties.emplace_back(*place)] = true;
    }
}

void RunIndex::summarise(std::size_t place)
{
    if (place >= m_times.size()) {
        m_times.resize(place + 1);
        m_workingMs.resize(place + 1);
        m_isRewritten.resize(place + 1);
    }
    m_isRewritten[place] = !recipeOf(trial(place).configuration).empty();
    m_times[place] = summariseTimes(trial(place).timesMs());
    const double confirmed = confirmedMs(m_run, trial(place).configuration);
    if (TrialTimes& times = m_times[place]; confirmed > 0 && times.count > 0) {
        times.median = confirmed;
        times.low = std::min(times.low, confirmed);
        times.high = std::max(times.high, confirmed);
    }
    m_workingMs[place] = trial(place).status == Status::Ok ? m_times[place].median : 0;
}

double RunIndex::workingMs(const Configuration& configuration) const
{
    const auto place = m_run.find(configuration);
    return place ? m_workingMs[*place] : 0;
}

void RunIndex::findFastest()
{
    m_fastest.reset();
    m_fastestPlain.reset();
    for (std::size_t place = 0; place < size(); ++place)
        considerFastest(place);
}

void RunIndex::considerFastest(std::size_t place)
{
    const auto beats = [&](const std::optional<std::size_t>& leader) {
        return works(place) &&
               (!leader || std::pair(m_workingMs[place], place) < std::pair(m_workingMs[*leader], *leader));
    };
    if (beats(m_fastest))
        m_fastest = place;
    if (beats(m_fastestPlain) && !m_isRewritten[place])
        m_fastestPlain = place;
}

std::optional<std::size_t> RunIndex::winner() const
{
    if (!m_run.result || m_run.result->stopped)
        return fastest();
    if (m_run.result->verdict == Verdict::Failed)
        return std::nullopt;
    return m_run.find(m_run.result->best);
}

double RunIndex::speedup(std::size_t place) const
{
    const auto& result = m_run.result;
    if (result && result->verdict == Verdict::Faster && !result->stopped && baseline() == result->baseline &&
        trial(place).configuration == result->best)
        return result->speedup;
    return works(place) ? workingMs(baseline()) / workingMs(place) : 0;
}

const Configuration& RunIndex::baseline() const
{
    if (m_chosenBaseline)
        return *m_chosenBaseline;
    return m_run.result && m_run.result->verdict != Verdict::Failed ? m_run.result->baseline : m_run.info.baseline;
}

int RunIndex::coordinate(const Configuration& configuration, std::size_t axis) const
{
    if (!recipeOf(configuration).empty())
        return absent;
    const std::optional<Value> value = valueOn(configuration, m_axes[axis].name);
    const auto found = value ? m_places[axis].find(*value) : m_places[axis].end();
    return found == m_places[axis].end() ? absent : found->second;
}

void RunIndex::placeNewTrials()
{
    std::vector<const Configuration*> fresh;
    for (std::size_t place = m_placed; place < size(); ++place) {
        if (!m_isRewritten[place])
            fresh.push_back(&trial(place).configuration);
    }
    widenAxes(fresh);
    for (; m_placed < size(); ++m_placed) {
        for (std::size_t axis = 0; axis < m_axes.size(); ++axis)
            m_coordinates.push_back(coordinate(trial(m_placed).configuration, axis));
    }
}

void RunIndex::widenAxes(const std::vector<const Configuration*>& configurations)
{
    bool widened = m_places.size() != m_axes.size();
    const auto require = [&](const std::string& name) {
        if (std::ranges::find(m_axes, name, &Axis::name) == m_axes.end()) {
            m_axes.push_back({name, {}});
            widened = true;
        }
    };
    for (const Configuration* configuration : configurations) {
        if (configuration->lws != driverChoice) {
            for (const auto& name : {localAxisName(0), localAxisName(1), localAxisName(2)})
                require(name);
        }
        for (const auto& parameter : configuration->parameters)
            require(parameter.first);
    }

    m_places.resize(m_axes.size());
    for (std::size_t axis = 0; axis < m_axes.size(); ++axis) {
        std::vector<Value>& values = m_axes[axis].values;
        if (m_places[axis].empty()) {
            for (const Value& value : values)
                m_places[axis][value] = 0;
        }
        for (const Configuration* configuration : configurations) {
            const std::optional<Value> value = valueOn(*configuration, m_axes[axis].name);
            if (value && m_places[axis].try_emplace(*value, 0).second) {
                values.push_back(*value);
                widened = true;
            }
        }
    }
    if (!widened)
        return;

    for (std::size_t axis = 0; axis < m_axes.size(); ++axis) {
        std::vector<Value>& values = m_axes[axis].values;
        // Numbers ascend, and words follow them in the problem's order.
        std::ranges::stable_sort(values, {}, [](const Value& value) { return toNumber(value).value_or(HUGE_VAL); });
        for (std::size_t place = 0; place < values.size(); ++place)
            m_places[axis][values[place]] = static_cast<int>(place);
    }
    m_coordinates.clear();
    m_placed = 0;
    ++m_axesRevision;
}

} // namespace ndtune
