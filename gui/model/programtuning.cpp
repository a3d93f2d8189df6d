#include "gui/model/programtuning.h"

#include "engine/base/error.h"
#include "engine/base/shellwords.h"
#include "engine/base/text.h"
#include "engine/program/optimize.h"
#include "engine/program/optimizejson.h"
#include "engine/program/optimizepage.h"
#include "engine/qt/qtext.h"
#include "engine/qt/searchedlaunch.h"
#include "engine/session/export.h"
#include "gui/model/programoutput.h"
#include "gui/model/settings.h"

#include <QDir>

#include <algorithm>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

namespace ndtune {

/// Keeps the newest progress and report of the device's thread until the window's thread takes them.
class ProgramTuning::Feed : public OptimizeObserver {
public:
    struct News {
        std::optional<OptimizeProgress> progress;
        std::optional<OptimizeReport> report;
        std::vector<std::string> log;
    };

    void stepped(const OptimizeProgress& progress) override
    {
        const std::lock_guard lock(m_mutex);
        m_news.progress = progress;
    }
    void profiled(const OptimizeReport& report) override { updated(report); }
    void updated(const OptimizeReport& report) override
    {
        const std::lock_guard lock(m_mutex);
        m_news.report = report;
    }
    void noted(Severity, const std::string& text) override
    {
        const std::lock_guard lock(m_mutex);
        m_news.log.push_back(text);
    }

    News take()
    {
        const std::lock_guard lock(m_mutex);
        return std::exchange(m_news, {});
    }

    PrintedText output;

private:
    std::mutex m_mutex;
    News m_news;
};

ProgramTuning::ProgramTuning(Jobs& jobs, Messages& messages, Settings& settings, OpenWork& work, Tables& tables)
    : m_jobs(jobs), m_messages(messages), m_settings(settings), m_work(work), m_tables(tables)
{
    m_request = {settings.value("program/command").toString(),
                 settings.value("program/directory").toString(),
                 settings.value("program/table", m_request.table).toString(),
                 settings.value("program/check").toString(),
                 settings.value("program/seconds").toInt(),
                 settings.value("program/rewrites", m_request.rewrites).toBool()};
    connect(&m_poll, &QTimer::timeout, this, &ProgramTuning::readFeed);
}

QString ProgramTuning::tablePath() const
{
    return QDir(m_request.workingFolder).absoluteFilePath(m_request.table);
}

QString ProgramTuning::resultFolder() const
{
    return tablePath() + ".launches";
}

void ProgramTuning::start(const Request& request)
{
    if (isRunning())
        return;
    m_request = request;
    m_request.workingFolder = QDir(request.workingFolder).absolutePath();
    if (m_request.table.trimmed().isEmpty())
        m_request.table = Request().table;
    m_settings.setValue("program/command", m_request.command);
    m_settings.setValue("program/directory", m_request.workingFolder);
    m_settings.setValue("program/table", m_request.table);
    m_settings.setValue("program/check", m_request.checkFiles);
    m_settings.setValue("program/seconds", m_request.maxSeconds);
    m_settings.setValue("program/rewrites", m_request.rewrites);

    OptimizeOptions options{.table = tablePath().toStdString(), .capture = {.folder = resultFolder().toStdString()}};
    if (!request.rewrites)
        options.rewrites = "none";
    if (request.maxSeconds > 0)
        options.maxSeconds = request.maxSeconds;
    m_feed = std::make_shared<Feed>();
    const auto work = [request = m_request, options, feed = m_feed](DeviceContext& context) {
        const ProgramCommand command{.words = splitShellWords(request.command.toStdString()),
                                     .workingFolder = request.workingFolder.toStdString(),
                                     .output = [&](std::string_view text) { feed->output.add(text); }};
        if (command.words.empty())
            throw InputError("Type the command that starts your program.");
        OptimizeOptions checked = options;
        for (const std::string& file : splitShellWords(request.checkFiles.toStdString()))
            checked.checkFiles.push_back(QDir(request.workingFolder).absoluteFilePath(toQt(file)).toStdString());
        return optimizeProgram(command, checked, *feed, context.stop);
    };
    const auto end = [this](std::optional<OptimizeReport> report, const QString& failure) {
        m_poll.stop();
        readFeed();
        m_progress.reset();
        m_report = std::move(report);
        m_failure = failure;
        emit changed();
    };
    m_restoring = {};
    m_report.reset();
    m_failure.clear();
    // It waits its turn with the searches, which would otherwise disturb each other's times.
    m_job = m_jobs.onDevice(
        {"Optimizing your program"}, work, [end](OptimizeReport report) { end(std::move(report), {}); },
        [end](const Failure& failure) { end(std::nullopt, failure.stopped ? "Stopped." : failure.message); });
    m_poll.start(250);
    emit started();
    emit changed();
}

void ProgramTuning::readFeed()
{
    if (const std::string text = m_feed->output.take(); !text.empty())
        emit printed(toQt(printable(text)));
    Feed::News news = m_feed->take();
    for (const std::string& line : news.log)
        m_messages.log(toQt(line));
    if (news.progress)
        m_progress = std::move(news.progress);
    else if (m_progress && m_progress->secondsLeft)
        m_progress->secondsLeft = std::max(1.0, *m_progress->secondsLeft - m_sinceRead.milliseconds() / 1000);
    m_sinceRead = {};
    if (news.report)
        m_report = std::move(news.report);
    emit changed();
}

void ProgramTuning::restore()
{
    if (m_request.command.isEmpty())
        return;
    m_restoring = m_jobs.run(
        Worker::Files, [folder = resultFolder().toStdString()] { return readOptimizeReport(folder); },
        [this](std::optional<OptimizeReport> report) {
            m_report = std::move(report);
            emit changed();
        },
        {});
}

void ProgramTuning::openKernel(std::size_t kernel)
{
    const KernelReport& chosen = m_report.value().kernels.at(kernel);
    if (chosen.problemPaths.empty())
        return m_messages.warn(toQt("No launch of " + chosen.name + " has been captured" +
                                    (chosen.detail.empty() ? "." : ": " + chosen.detail + ".")));
    const QString program = toQt(splitShellWords(m_request.command.toStdString()).at(0));
    const auto take = [this, program, share = chosen.share](SearchedLaunch launch) {
        launch.target.share = share;
        const TargetPointer target =
            m_work.add({.path = program.toStdString(), .targets = {std::move(launch.target)}, .isCapture = true}).at(0);
        if (!target->runs().empty())
            launch.runs.clear();
        for (RunIndex& index : launch.runs) {
            RunOrigin origin = target->nextOrigin("optimize");
            origin.machine = QString();
            const auto run = std::make_shared<RunDocument>(std::move(index), RunDocument::State::Ended, origin);
            target->addRun(run);
            // The next optimize replaces its journal.
            target->keepCopyOf(run);
        }
        emit m_work.opened(target);
    };
    m_jobs
        .run(
            Worker::Files,
            [path = chosen.problemPaths.front(), folder = resultFolder().toStdString()] {
                return readSearchedLaunch(path, folder);
            },
            take, m_messages.reporter("Cannot open " + toQt(chosen.name)))
        .detach(this);
}

void ProgramTuning::openTable()
{
    m_tables.open(tablePath());
}

void ProgramTuning::saveReport(const QString& path, const std::function<void(const QString&)>& then)
{
    const auto work = [folder = resultFolder().toStdString(),
                       options = ExportOptions{
                           .format = "html", .path = path.toStdString(), .preface = htmlOfProgram(m_report.value())}] {
        const JournalContent content = readRuns(folder);
        std::vector<const Run*> runs;
        for (const JournalledRun& each : content.runs)
            runs.push_back(&each.run);
        exportRuns(runs, options);
    };
    m_jobs.run(
              Worker::Files, work, [then, path] { then(path); }, m_messages.reporter("The report was not saved"))
        .detach(this);
}

} // namespace ndtune
