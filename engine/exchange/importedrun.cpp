#include "engine/exchange/importedrun.h"

#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/text.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace ndtune {

namespace {

bool works(const Trial& trial)
{
    return trial.status == Status::Ok;
}

void checkSameNames(const Values& first, const Values& next)
{
    for (const auto& [name, value] : first) {
        if (!next.contains(name))
            throw InputError(formatText("this result lacks the parameter {}, which the first has", inQuotes(name)));
    }
    for (const auto& [name, value] : next) {
        if (!first.contains(name))
            throw InputError(formatText("this result has the parameter {}, which the first lacks", inQuotes(name)));
    }
}

/// The file cannot give fresh, interleaved samples, so the interval is the widest that its samples allow.
Result judge(const std::vector<Trial>& trials, const std::string& tuner)
{
    Result result;
    auto baseline = std::ranges::find_if(
        trials, [](const Trial& trial) { return works(trial) && trial.configuration == Configuration{}; });
    if (baseline == trials.end())
        baseline = std::ranges::find_if(trials, works);
    if (baseline == trials.end()) {
        result.failure = trials.empty() ? "the file holds no results" : "every configuration in the file failed";
        return result;
    }
    const Trial* best = &*baseline;
    result.bestMs = result.baselineMs = baseline->medianMs();
    for (const Trial& trial : trials) {
        if (const double ms = trial.medianMs(); works(trial) && ms < result.bestMs) {
            best = &trial;
            result.bestMs = ms;
        }
    }
    result.best = best->configuration;
    result.baseline = baseline->configuration;
    result.verdict = best == &*baseline ? Verdict::NoGain : Verdict::Faster;
    if (result.verdict == Verdict::Faster) {
        const auto slow = std::ranges::minmax(baseline->timesMs());
        const auto fast = std::ranges::minmax(best->timesMs());
        result.speedup = result.baselineMs / result.bestMs;
        result.speedupInterval = {slow.min / fast.max, slow.max / fast.min};
    }
    result.warnings.push_back(formatText("read from {}: NDTune has neither confirmed the gain nor checked the output, "
                                         "and the interval is just the range of the file's samples",
                                         tuner));
    return result;
}

} // namespace

void ImportedResult::set(const std::string& name, const Json& value)
{
    const auto dimension = localDimension(name);
    if (!dimension && axisKind(name) != AxisKind::BatchSizeModifier) {
        configuration.parameters[name] =
            value.is_structured() || value.is_null() ? Value(dumpJson(value)) : valueFromJson(value);
        return;
    }
    if (!value.is_number_integer() || std::abs(value.get<double>()) > 1e9 || (dimension && value < 0))
        throw InputError(formatText("{} cannot be {}", name, inQuotes(dumpJson(value))));
    if (!dimension) {
        configuration.wbsm = value.get<int>();
    } else if (value != 0) {
        if (configuration.lws == driverChoice)
            configuration.lws = {1, 1, 1};
        configuration.lws.at(*dimension) = value.get<std::uint64_t>();
    }
}

void ImportedResult::fail(Status failure, const std::string& reason)
{
    status = failure;
    detail = reason;
    timesMs.clear();
}

void ImportedRun::add(const ImportedResult& result)
{
    Run& run = m_journalled.run;
    if (!run.trials().empty())
        checkSameNames(run.trials().front().configuration.parameters, result.configuration.parameters);

    Measurement measurement{result.configuration, Phase::Explore};
    measurement.outcome = {.status = result.status, .detail = result.detail};
    measurement.outcome.buildMs = result.buildMs;
    measurement.outcome.checkMs = result.checkMs;
    if (result.status == Status::Ok && result.timesMs.empty())
        measurement.outcome = {.status = Status::LaunchError, .detail = "the file gives no time"};
    for (const double ms : result.timesMs.empty() ? std::vector{0.0} : result.timesMs) {
        measurement.outcome.ms = std::isfinite(ms) ? ms : 0;
        run.add(measurement);
        m_journalled.measurements.push_back(measurement);
        measurement.outcome.buildMs = measurement.outcome.checkMs = 0;
    }
}

void ImportedRun::exclude(const Configuration& configuration)
{
    addExclusion(info.exclusions, "ruled out by the tuner's constraints", configuration);
}

void ImportedRun::offerRate(const std::string& unit, double rate, double ms)
{
    const double work = rate * ms / 1000;
    if (!unit.ends_with("/s") || !std::isfinite(work) || rate <= 0 || ms <= 0)
        return;
    if (m_metric.unit.empty())
        m_metric = {unit, work};
    else if (unit == m_metric.unit && std::abs(work / m_metric.work - 1) > 0.01)
        m_metricHolds = false;
}

JournalledRun ImportedRun::finish(const std::string& tuner) &&
{
    Run& run = m_journalled.run;
    std::vector<Configuration> configurations;
    for (const Trial& trial : run.trials())
        configurations.push_back(trial.configuration);
    run.info = std::move(info);
    run.info.space = std::make_shared<const Space>(Space::of(configurations, parameterOrder));
    run.info.stages = {run.info.kernel};
    run.info.mode = Mode::Full;
    if (m_metricHolds)
        run.info.metric = m_metric;
    run.result = judge(run.trials(), tuner);
    run.info.baseline = run.info.origin = run.result->baseline;
    return std::move(m_journalled);
}

std::optional<double> numberIn(const Json& object, const char* key)
{
    const auto found = object.find(key);
    return found != object.end() && found->is_number() ? std::optional(found->get<double>()) : std::nullopt;
}

std::vector<double> timesIn(const Json& object, const char* key, double scale)
{
    std::vector<double> times;
    if (const auto found = object.find(key); found != object.end() && found->is_array()) {
        for (const Json& time : *found)
            times.push_back(time.is_null() ? 0 : time.get<double>() * scale);
    }
    return times;
}

std::optional<double> parseTimeUnit(const std::string& unit)
{
    const std::string name = lowerCase(unit);
    if (name == "nanoseconds" || name == "ns")
        return 1e-6;
    if (name == "microseconds" || name == "us")
        return 1e-3;
    // The benchmark hub's files spell it with one l.
    if (name == "milliseconds" || name == "miliseconds" || name == "ms")
        return 1;
    if (name == "seconds" || name == "s")
        return 1e3;
    return std::nullopt;
}

double millisecondsPer(const std::string& unit)
{
    if (const auto scale = parseTimeUnit(unit))
        return *scale;
    throw InputError(inQuotes(unit) + " is not a unit of time");
}

} // namespace ndtune
