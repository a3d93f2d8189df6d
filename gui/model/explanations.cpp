#include "gui/model/explanations.h"

#include "engine/base/error.h"
#include "engine/qt/qtext.h"
#include "engine/session/peaks.h"
#include "engine/session/runexplainer.h"
#include "gui/model/settings.h"

#include <algorithm>
#include <stop_token>
#include <vector>

namespace ndtune {

namespace {

/// Each new set of parameter values costs a trace.
constexpr std::size_t maxMappedParameterSets = 40;
constexpr std::size_t maxMappedPoints = 20'000;

/// The space's points to estimate: all of a space of local sizes, and else those of the fastest parameter values.
std::set<Values> mappedParameters(const RunIndex& index)
{
    std::vector<double> times;
    for (std::size_t trial = 0; trial < index.size(); ++trial)
        times.push_back(index.works(trial) ? index.workingMs(trial) : HUGE_VAL);
    std::set<Values> sets{index.baseline().parameters};
    for (const std::size_t trial : sortedPlaces(times, false)) {
        if (sets.size() < maxMappedParameterSets && index.works(trial))
            sets.insert(index.trial(trial).configuration.parameters);
    }
    return sets;
}

} // namespace

/// Made and used on the worker alone.
struct Explanations::Explainer {
    RunInfo info;
    std::optional<RunExplainer> made;

    RunExplainer& get() { return made ? *made : made.emplace(info); }
};

Explanations::Explanations(Jobs& jobs, Settings& settings, Devices& devices, Selection& selection, Tuning& tuning,
                           MapFigures& figures)
    : m_jobs(jobs), m_settings(settings), m_devices(devices), m_selection(selection), m_tuning(tuning),
      m_figures(figures), m_enabled(m_settings.value("explain", true).toBool())
{
    // Moving over the map must not trace every cell on the way.
    m_delay.setSingleShot(true);
    m_delay.setInterval(120);
    connect(&m_delay, &QTimer::timeout, this, &Explanations::explainNext);
    connect(&selection, &Selection::changed, this, &Explanations::follow);
    connect(&jobs, &Jobs::activityChanged, this, &Explanations::follow);
}

void Explanations::setEnabled(bool enabled)
{
    m_enabled = enabled;
    m_settings.setValue("explain", enabled);
    follow();
    emit changed();
}

void Explanations::follow()
{
    if (m_run != m_selection.run()) {
        m_run = m_selection.run();
        m_job = {};
        m_known.clear();
        m_explainer = nullptr;
        mapFigure({}, {});
    }
    m_delay.start();
}

const Explanation* Explanations::of(const Configuration& configuration) const
{
    const auto found = m_known.find(configuration);
    return found == m_known.end() ? nullptr : &found->second;
}

std::optional<Configuration> Explanations::focus() const
{
    if (!m_run)
        return std::nullopt;
    const auto winner = m_run->index().winner();
    return m_run->selected().value_or(winner ? m_run->index().trial(*winner).configuration : m_run->index().baseline());
}

QString Explanations::status() const
{
    if (!m_run)
        return {};
    if (!m_run->info().target.problem)
        return m_selection.target()->isRecorded() ? "Recorded times come without a kernel to explain."
                                                  : "The kernel of this run is not at hand.";
    if (!m_enabled)
        return "Tune ▸ Explain Automatically is off.";
    if (const Explanation* known = of(*focus()))
        return known->limitation.empty() ? QString() : "Not everything is known: " + toQt(known->limitation) + ".";
    return m_tuning.liveRun() ? "The explanation follows the search." : "Tracing the kernel…";
}

bool Explanations::needsPeaks() const
{
    const auto& device = m_devices.chosen();
    return m_run->index().fastest() && device && device->name == m_run->info().device.name &&
           !m_devicesWithPeaks.contains(device->name);
}

void Explanations::explainNext()
{
    if (!m_enabled || !m_run || !m_run->info().target.problem || m_job.isPending() || !m_jobs.activity().isEmpty())
        return;

    const RunIndex& index = m_run->index();
    std::vector<Configuration> wanted{*focus(), index.baseline()};
    if (const auto winner = index.winner())
        wanted.push_back(index.trial(*winner).configuration);
    const auto next = std::ranges::find_if(
        wanted, [&](const Configuration& each) { return !of(each) || of(each)->measuredMs != index.workingMs(each); });
    if (next == wanted.end()) {
        // The findings come first. The peaks add the roofline's roofs, so their failure is not worth a message.
        if (!needsPeaks())
            return;
        m_devicesWithPeaks.insert(m_run->info().device.name);
        const auto explainAgain = [this] {
            m_job = {};
            m_explainer = nullptr;
            m_known.clear();
        };
        m_jobs
            .onDevice({"Measuring the device's peak rates"},
                      [](DeviceContext& context) { measuredPeaks(context.session, false, context.stop); }, explainAgain,
                      {})
            .detach(this);
        return;
    }
    if (!m_explainer)
        m_explainer = std::make_shared<Explainer>(m_run->info());
    const double ms = index.workingMs(*next);
    const auto take = [this, configuration = *next, ms](Explanation explanation) {
        explanation.measuredMs = ms;
        m_known[configuration] = std::move(explanation);
        emit changed();
        explainNext();
    };
    m_job = m_jobs.run(
        Worker::Analysis,
        [explainer = m_explainer, configuration = *next, ms](const std::stop_token& stop) {
            return explainer->get().explain(configuration, ms, stop);
        },
        take, [take](const Failure& failure) { take({.limitation = failure.message.toStdString()}); });
}

void Explanations::mapFigure(const std::string& name, const QString& label)
{
    m_mapped = name;
    m_mapping = {};
    if (m_figures.figure())
        m_figures.setFigure(std::nullopt);
    emit changed();
    if (name.empty())
        return;
    if (!m_explainer)
        m_explainer = std::make_shared<Explainer>(m_run->info());
    std::map<Configuration, double> times;
    for (std::size_t trial = 0; trial < std::min(m_run->index().size(), maxMappedPoints); ++trial)
        times[m_run->index().trial(trial).configuration] = m_run->index().workingMs(trial);
    const auto estimate = [explainer = m_explainer, name, times,
                           sets = mappedParameters(m_run->index())](const std::stop_token& stop) {
        const Space& space = *explainer->info.space;
        std::vector<float> values(space.size(), -1);
        for (std::size_t point = 0, done = 0; point < space.size() && done < maxMappedPoints && !stop.stop_requested();
             ++point) {
            const Configuration configuration = space.configuration(point);
            if (!sets.contains(configuration.parameters))
                continue;
            ++done;
            const auto time = times.find(configuration);
            for (const Figure& figure :
                 explainer->get().estimate(configuration, time == times.end() ? 0 : time->second, stop).figures()) {
                if (figure.name == name)
                    values[point] = static_cast<float>(figure.value);
            }
        }
        return values;
    };
    m_mapping = m_jobs.run(
        Worker::Analysis, estimate,
        [this, label](std::vector<float> values) { m_figures.setFigure({{label, std::move(values)}}); },
        [this](const Failure&) { mapFigure({}, {}); });
}

void Explanations::tryRewrite(const std::string& recipe)
{
    const auto adjust = [recipe](TuneOptions& options) { options.rewrite = {.recipe = recipe}; };
    m_tuning.tune(m_selection.target(), {.stages = {m_selection.stage()},
                                         .adjust = adjust,
                                         .then = [this](const std::vector<Row>&) { emit rewriteTried(); }});
}

} // namespace ndtune
