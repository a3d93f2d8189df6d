#include "engine/capture/pairedruns.h"

#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/capture/comparedtime.h"

#include <algorithm>
#include <iterator>

namespace ndtune {

PairedRuns::PairedRuns(Setup setup, OutputCheck& output, std::stop_token stop)
    : m_setup(std::move(setup)), m_output(output), m_stop(std::move(stop))
{
    m_output.forgetRunsWithTable();
}

std::optional<PairedRuns::Times> PairedRuns::run(bool withTable)
{
    if (m_setup.beforeRun)
        m_setup.beforeRun();
    // Both ways pay for the layer's timing.
    const LayerSettings settings{
        .table = withTable ? m_setup.table : "", .record = LayerSettings::Record::Times, .maxSizes = m_setup.maxSizes};
    std::map<std::string, double> groupMs;
    ObservedRun run =
        m_setup.run ? m_setup.run(withTable, groupMs)
                    : runObserved(withTable ? m_setup.with : m_setup.without, settings, m_setup.checkFiles, m_stop);
    m_state.stopped = m_stop.stop_requested();
    if (m_state.stopped)
        return std::nullopt;
    if (run.status != 0 || run.capture.launches.empty()) {
        m_failedWithTable = withTable;
        m_state.status = run.status;
        m_state.failure = run.status == 0 ? *run.capture.whyEmpty()
                                          : formatText("the program ended with status {} in a run {} the table",
                                                       run.status, withTable ? "with" : "without");
        m_state.lastOutput = run.lastOutput;
        return std::nullopt;
    }
    if (withTable)
        m_output.addWithTable(run.output);
    else if (run.unwrittenFiles.empty())
        m_output.addWithoutTable(run.output);
    else
        throw InputError(run.unwrittenFiles.front(), 0, "is to be checked, but the program did not write it");

    Times times{run.capture.deviceMs(), run.wallSeconds * 1000, std::move(groupMs)};
    m_launches[withTable] = 0;
    for (const CapturedLaunch& launch : run.capture.launches) {
        m_launches[withTable] += launch.count;
        if (m_setup.groupOf)
            times.groupMs[m_setup.groupOf(launch)] += launch.deviceMs;
    }
    if (withTable)
        m_state.applied = std::move(run.capture);
    return times;
}

bool PairedRuns::warmUp(bool withTable)
{
    return run(withTable).has_value();
}

bool PairedRuns::addPair()
{
    const bool tableFirst = pairs() % 2 == 0;
    auto first = run(tableFirst);
    auto second = first ? run(!tableFirst) : std::nullopt;
    if (!second)
        return false;
    m_sides[tableFirst].push_back(std::move(*first));
    m_sides[!tableFirst].push_back(std::move(*second));
    return true;
}

ComparedTime PairedRuns::compare(const std::function<double(const Times&)>& measure, bool changed) const
{
    std::array<std::vector<double>, 2> values;
    for (std::size_t side = 0; side < 2; ++side)
        std::ranges::transform(m_sides[side], std::back_inserter(values[side]), measure);
    return compareTimes(values[0], values[1], changed);
}

bool PairedRuns::isChanged(const std::string& group) const
{
    return m_setup.table.empty() || std::ranges::any_of(m_state.applied.launches, [&](const CapturedLaunch& launch) {
               return launch.changedCount > 0 && m_setup.groupOf(launch) == group;
           });
}

ComparedTime PairedRuns::groupTime(const std::string& group) const
{
    return compare([&](const Times& times) { return times.groupMs.contains(group) ? times.groupMs.at(group) : 0; },
                   isChanged(group));
}

Comparison PairedRuns::comparison() const
{
    Comparison comparison = m_state;
    const bool changed =
        m_setup.table.empty() || std::ranges::any_of(m_state.applied.launches, &CapturedLaunch::changedCount);
    comparison.device = compare(&Times::deviceMs, changed);
    comparison.wall = compare(&Times::wallMs, changed);
    comparison.sameOutput = m_output.isSame();
    comparison.outputDifference = m_output.difference().value_or("");
    if (!comparison.failure.empty() || comparison.stopped)
        return comparison;
    comparison.warnings = m_output.limits();
    if (m_launches[0] != m_launches[1] && pairs() > 0)
        comparison.warnings.push_back(formatText(
            "the program made {} launches without the table and {} with it, so the times are not of the same work",
            m_launches[0], m_launches[1]));
    return comparison;
}

} // namespace ndtune
