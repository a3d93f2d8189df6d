#include "gui/model/tableprogram.h"

#include "engine/base/error.h"
#include "engine/base/shellwords.h"
#include "engine/base/text.h"
#include "engine/program/acllink.h"
#include "engine/program/acloptimize.h"
#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"
#include "engine/table/format.h"

#include <QPointer>

#include <algorithm>
#include <memory>
#include <utility>

namespace ndtune {

namespace {

ProgramCommand quietCommand(const std::string& line, const std::string& workingFolder)
{
    const ProgramCommand command{
        .words = splitShellWords(line), .workingFolder = workingFolder, .output = [](std::string_view) {}};
    if (command.words.empty())
        throw InputError("Type the command that starts the program, with {table} where it takes the table.");
    return command;
}

/// Passes the searches on to a job's listener.
class SearchForwarder : public OptimizeObserver {
public:
    explicit SearchForwarder(RunObserver& observer) : m_observer(observer) {}

    void started(const RunInfo& info) override { m_observer.started(info); }
    void measured(const Measurement& measurement, bool resumed) override { m_observer.measured(measurement, resumed); }
    void finished(const Run& run) override { m_observer.finished(run); }
    void noted(Severity, const std::string& text) override { m_observer.noted(Severity::Note, text); }

private:
    RunObserver& m_observer;
};

} // namespace

QString TableProgram::whyNotLinkable() const
{
    const TableDocument& document = m_tables.current();
    if (!document.table()->format().isLinkable)
        return "Only Arm Compute Library's tables are linked to a program here. For other programs, use the Program "
               "workspace.";
    if (document.path().isEmpty() || document.isModified())
        return "Save the table first: the program loads its file.";
    if (document.isReadOnly())
        return "The table is read-only. Edit a copy.";
    return isRunning() ? "The program is running." : "";
}

QString TableProgram::whyNotRetunable() const
{
    const QString obstacle = whyNotLinkable();
    return obstacle.isEmpty() && !m_tables.current().links() ? "Link the table to its program first." : obstacle;
}

QString TableProgram::whyNotRetunable(const std::string& key) const
{
    if (QString obstacle = whyNotRetunable(); !obstacle.isEmpty())
        return obstacle;
    const auto* launches = m_tables.current().links()->launchesOf(key);
    return !launches           ? "The row is newer than the link. Link the table again."
           : launches->empty() ? "The program never uses this row."
                               : "";
}

RunPointer TableProgram::runOf(const std::string& key) const
{
    const auto& links = m_tables.current().links();
    const auto* launches = links ? links->launchesOf(key) : nullptr;
    for (auto run = m_runs.rbegin(); launches && run != m_runs.rend(); ++run) {
        const RunInfo& info = (*run)->info();
        if (std::ranges::any_of(*launches, [&](const RowLaunch& launch) {
                return launch.kernel == info.kernel && launch.gws == info.rules.gws;
            }))
            return *run;
    }
    return nullptr;
}

OnFailure TableProgram::failureReporter(const QString& what)
{
    return [this, what](const Failure& failure) {
        m_messages.report(what, failure);
        emit changed();
    };
}

void TableProgram::link(const QString& command, const QString& workingFolder)
{
    if (const QString obstacle = whyNotLinkable(); !obstacle.isEmpty())
        return m_messages.warn(obstacle);
    const QPointer document(&m_tables.current());
    const auto work = [line = command.toStdString(), folder = workingFolder.toStdString(),
                       path = document->path().toStdString()](DeviceContext& context) {
        const AclLinks found = linkAclTable(quietCommand(line, folder), path, {}, context.stop);
        if (found.stopped)
            throw Stopped();
        if (!found.succeeded())
            throw Error(found.failure + "\n" + found.lastOutput);
        return std::pair(std::make_shared<const TableLinks>(found.links), found.warnings);
    };
    const auto done = [this, document](const auto& found) {
        if (document)
            document->setLinks(found.first);
        if (!found.second.empty())
            m_messages.warn(toQt(join(found.second, "\n")));
        emit changed();
    };
    m_messages.withdraw();
    m_job = m_jobs.onDevice({"Linking " + document->name() + " to its program"}, work, done,
                            failureReporter("The table was not linked"));
    emit changed();
}

RunListener TableProgram::listener()
{
    return {.started =
                [this](const RunInfo& info) {
                    Run run;
                    run.info = info;
                    m_runs.push_back(std::make_shared<RunDocument>(RunIndex(std::move(run)),
                                                                   RunDocument::State::Running, RunOrigin()));
                },
            .measured =
                [this](const std::vector<Measurement>& batch) {
                    if (!m_runs.empty() && m_runs.back()->state() == RunDocument::State::Running)
                        m_runs.back()->add(batch);
                },
            .finished =
                [this](const Result& result) {
                    m_runs.back()->end(&result);
                    emit changed();
                }};
}

void TableProgram::retune(const std::vector<std::string>& keys)
{
    if (const QString obstacle = keys.size() == 1 ? whyNotRetunable(keys[0]) : whyNotRetunable(); !obstacle.isEmpty())
        return m_messages.warn(obstacle);
    const QPointer document(&m_tables.current());
    const auto work = [links = document->links(), path = document->path().toStdString(), keys](DeviceContext& context) {
        SearchForwarder observer(context.observer);
        const OptimizeReport report = optimizeAclTable(quietCommand(links->command, links->workingFolder),
                                                       {.table = path}, observer, context.stop, keys);
        if (report.comparison.stopped)
            throw Stopped();
        if (!report.comparison.failure.empty())
            throw Error(report.comparison.failure + "\n" + report.comparison.lastOutput);
        return std::pair(report, readLinks(path));
    };
    const auto done = [this, document, before = document->table()](const auto& outcome) {
        const OptimizeReport& report = outcome.first;
        const auto faster = static_cast<std::uint64_t>(
            std::ranges::count(report.kernels, KernelOutcome::Faster, &KernelReport::outcome));
        const ComparedTime& time = report.comparison.device;
        const QString summary = faster == 0 ? "No new size made the program faster, so the table is unchanged."
                                            : countText(faster, "row has", "rows have") +
                                                  " a new size, and the table is saved. The program's kernels are " +
                                                  ratioText(time.speedup) + " faster (" +
                                                  intervalText(time.speedupInterval) + ").";
        m_messages.log(toQt(join(optimizeSummary(report), "\n")));
        if (document) {
            document->setLinks(outcome.second);
            document->setReference(faster > 0 ? before : nullptr, "Before");
        }
        m_messages.post({.text = summary, .isResult = true});
        emit changed();
    };
    m_messages.withdraw();
    m_job = m_jobs.onDevice(
        {"Retuning " + countText(keys.size(), "row", "rows") + " of " + document->name(), true, listener()}, work, done,
        failureReporter("The rows were not retuned"));
    emit changed();
}

void TableProgram::retuneCostliest()
{
    if (const QString obstacle = whyNotRetunable(); !obstacle.isEmpty())
        return m_messages.warn(obstacle);
    const TableLinks& links = *m_tables.current().links();
    std::vector<std::string> keys;
    for (const auto& [key, launches] : links.rows) {
        if (!launches.empty())
            keys.push_back(key);
    }
    if (keys.empty())
        return m_messages.warn("The program uses none of the table's rows.");
    std::ranges::stable_sort(keys, std::greater(), [&](const std::string& key) { return links.shareOf(key); });
    keys.resize(std::min(keys.size(), costliestRows));
    retune(keys);
}

} // namespace ndtune
