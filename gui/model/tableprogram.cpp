#include "gui/model/tableprogram.h"

#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/shellwords.h"
#include "engine/base/text.h"
#include "engine/program/acllink.h"
#include "engine/program/acloptimize.h"
#include "engine/program/optimizewording.h"
#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"
#include "engine/table/format.h"
#include "engine/table/tablefile.h"
#include "gui/model/rowretuneobserver.h"
#include "gui/model/triedspace.h"

#include <QPointer>

#include <algorithm>
#include <memory>
#include <tuple>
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

TableProgram::RowRetune TableProgram::retuneOf(const std::string& key) const
{
    const auto found = m_retunes.find({m_tables.current().path(), key});
    return found != m_retunes.end() ? found->second : RowRetune();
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
        const auto beforeRun = [&](unsigned number) {
            context.observer.noted(Severity::Note,
                                   formatText("Running the program on a copy of the table (run {})", number));
        };
        const AclLinks found = linkAclTable(quietCommand(line, folder), path, {.beforeRun = beforeRun}, context.stop);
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
    m_step.clear();
    m_job = m_jobs.onDevice({"Linking " + document->name() + " to its program", true, listener(document->path())}, work,
                            done, failureReporter("The table was not linked"));
    emit changed();
}

RunListener TableProgram::listener(const QString& path)
{
    const auto started = [this](const RunInfo& info) {
        m_searching = Run();
        m_searching->info = info;
    };
    const auto measured = [this](const std::vector<Measurement>& batch) {
        // Those that come after a search's end are of its finalists on the row's other launches.
        for (std::size_t place = 0; m_searching && place < batch.size(); ++place)
            m_searching->add(batch[place]);
    };
    const auto finished = [this, path](const Result& result) {
        Run run = std::exchange(m_searching, std::nullopt).value();
        run.result = result;
        const std::string key = run.info.key;
        m_retunes[{path, key}] = {std::make_shared<RunDocument>(RunIndex(withTriedValuesOnly(std::move(run))),
                                                                RunDocument::State::Ended, RunOrigin()),
                                  {}};
        emit changed();
    };
    const auto noted = [this](Severity severity, const QString& text) {
        m_messages.log(text);
        if (severity == Severity::Note)
            m_step = text;
        emit changed();
    };
    return {.started = started, .measured = measured, .finished = finished, .noted = noted};
}

void TableProgram::showResult(const QString& path, const OptimizeReport& report)
{
    for (const KernelReport& row : report.kernels) {
        if (row.outcome == KernelOutcome::Skipped)
            continue;
        m_retunes[{path, row.id}].outcome =
            (row.outcome == KernelOutcome::Faster ? ratioText(row.beforeMs / row.afterMs) + " faster in the program"
                                                  : toQt(outcomeTitle(row.outcome))) +
            ": " + toQt(row.detail) + ".";
    }
    const auto faster =
        static_cast<std::uint64_t>(std::ranges::count(report.kernels, KernelOutcome::Faster, &KernelReport::outcome));
    m_messages.log(toQt(join(aclSummary(report), "\n")));
    m_messages.post({.text = faster == 0 ? "No new size made the program faster, so the table is unchanged."
                                         : countText(faster, "row has", "rows have") +
                                               " a new size, and the table is saved. " + toQt(programVerdict(report)),
                     .isResult = true});
}

void TableProgram::retune(const std::vector<std::string>& keys)
{
    if (const QString obstacle = keys.size() == 1 ? whyNotRetunable(keys[0]) : whyNotRetunable(); !obstacle.isEmpty())
        return m_messages.warn(obstacle);
    const QPointer document(&m_tables.current());
    const auto work = [links = document->links(), path = document->path().toStdString(), keys](DeviceContext& context) {
        RowRetuneObserver observer(context.observer);
        const OptimizeReport report = optimizeAclTable(quietCommand(links->command, links->workingFolder),
                                                       {.table = path}, observer, context.stop, keys);
        if (report.comparison.stopped)
            throw Stopped();
        if (!report.comparison.failure.empty())
            throw Error(report.comparison.failure + "\n" + report.comparison.lastOutput);
        return std::tuple(report, readLinks(path), openTable(path));
    };
    const auto done = [this, document, path = document->path(), before = document->table()](auto outcome) {
        auto& [report, links, file] = outcome;
        if (document && document->path() == path) {
            document->takeSaved(std::move(file), "Retune");
            document->setLinks(links);
            if (report.hasGain())
                document->setReference(before, "Before");
        }
        showResult(path, report);
        emit changed();
    };
    m_step.clear();
    m_messages.withdraw();
    m_job = m_jobs.onDevice({"Retuning " + countText(keys.size(), "row", "rows") + " of " + document->name(), true,
                             listener(document->path())},
                            work, done, failureReporter("The rows were not retuned"));
    emit changed();
}

void TableProgram::retuneCostliest()
{
    if (const QString obstacle = whyNotRetunable(); !obstacle.isEmpty())
        return m_messages.warn(obstacle);
    const TableLinks& links = *m_tables.current().links();
    std::vector<std::string> keys;
    for (const auto& [key, launches] : links.rows) {
        if (!launches.empty() && m_tables.table()->find(key, ""))
            keys.push_back(key);
    }
    if (keys.empty())
        return m_messages.warn("The program uses none of the table's rows.");
    std::ranges::stable_sort(keys, std::greater(), [&](const std::string& key) { return links.shareOf(key); });
    keys.resize(std::min(keys.size(), costliestRows));
    retune(keys);
}

} // namespace ndtune
