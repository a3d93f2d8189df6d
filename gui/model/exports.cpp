#include "gui/model/exports.h"

#include "engine/base/files.h"
#include "engine/base/shellwords.h"
#include "engine/base/text.h"
#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"
#include "engine/search/journal.h"
#include "engine/search/strategies.h"
#include "engine/session/export.h"
#include "gui/model/verdicttext.h"

#include <memory>
#include <utility>

namespace ndtune {

namespace {

/// For the worker's thread, which must not see a run that still grows.
class RunCopies {
public:
    explicit RunCopies(const std::vector<RunPointer>& runs)
    {
        for (const RunPointer& run : runs)
            m_copies.push_back(std::make_shared<const Run>(run->index().run()));
    }

    std::vector<const Run*> addresses() const
    {
        std::vector<const Run*> addresses;
        for (const auto& run : m_copies)
            addresses.push_back(run.get());
        return addresses;
    }

private:
    std::vector<std::shared_ptr<const Run>> m_copies;
};

/// How edited kernels stand against their earlier versions, which their runs alone do not tell.
Html htmlOfComparisons(const std::vector<RunPointer>& runs)
{
    Html html;
    for (const RunPointer& run : runs) {
        if (!run->comparison())
            continue;
        const bool changed = run->hasChangedOutput();
        const QString text = run->stage() +
                             (changed ? " was edited, and its output has changed, so the times below prove nothing. "
                                      : " was edited. ") +
                             comparisonText(*run->comparison());
        html += Html::element("p", text.toStdString(), {{"class", changed ? "verdict failed" : "verdict"}});
    }
    return html;
}

} // namespace

void Exports::saveRuns(const QString& path, const std::vector<RunPointer>& runs)
{
    const auto done = [this, path] {
        m_work.addRecentFile(path);
        m_messages.note("Saved " + path);
    };
    m_jobs
        .run(
            Worker::Files,
            [copies = RunCopies(runs), file = path.toStdString()] { writeJournal(file, copies.addresses()); }, done,
            m_messages.reporter("The run was not saved"))
        .detach(this);
}

void Exports::exportRuns(const std::string& format, const QString& path, const std::vector<RunPointer>& runs,
                         const std::function<void(const QString&)>& then)
{
    const auto work =
        [copies = RunCopies(runs),
         options = ExportOptions{.format = format, .path = path.toStdString(), .preface = htmlOfComparisons(runs)}] {
            return ndtune::exportRuns(copies.addresses(), options);
        };
    const auto done = [this, then](const Exported& exported) {
        m_messages.note("Saved " + toQt(join(exported.files, ", ")));
        if (!exported.notes.empty())
            m_messages.warn(toQt(join(exported.notes, "\n")));
        if (then && !exported.files.empty())
            then(toQt(exported.files.front()));
    };
    m_jobs.run(Worker::Files, work, done, m_messages.reporter("The run was not exported")).detach(this);
}

void Exports::saveFile(const QString& path, const std::function<QByteArray()>& content)
{
    m_jobs
        .run(
            Worker::Files, [file = path.toStdString(), content] { replaceFile(file, content().toStdString()); },
            [this, path] { m_messages.note("Saved " + path); }, m_messages.reporter("Cannot write " + path))
        .detach(this);
}

void Exports::saveText(const QString& path, const QString& text)
{
    saveFile(path, [text] { return text.toUtf8(); });
}

QString tuneCommand(const TargetDocument& target, const TuneOptions& options, const Devices& devices,
                    const QString& tablePath)
{
    std::vector<std::string> words{"ndtune", "tune", target.request().target};
    const auto add = [&](const char* option, const std::string& value) { words.insert(words.end(), {option, value}); };
    for (const auto& [name, value] : target.request().settings)
        add("--set", name + "=" + value);
    for (const auto& [buffer, file] : target.request().inputs)
        add("--input", buffer + "=" + file);
    if (options.mode != Mode::Auto)
        add("--mode", toString(options.mode));
    if (options.budget.maxLaunches)
        add("--max-launches", std::to_string(*options.budget.maxLaunches));
    if (options.budget.maxConfigs)
        add("--max-configs", std::to_string(*options.budget.maxConfigs));
    if (options.budget.maxSeconds)
        add("--max-seconds", QString::number(*options.budget.maxSeconds).toStdString());
    if (options.timeoutSeconds != TuneOptions().timeoutSeconds)
        add("--timeout", QString::number(options.timeoutSeconds).toStdString());
    if (options.seed != TuneOptions().seed)
        add("--seed", std::to_string(options.seed));
    if (options.aclRelease)
        add("--acl-release", releaseText(*options.aclRelease).toStdString());
    if (std::vector<std::string> kinds; target.isProblem() && !options.rewrite.kinds.empty()) {
        for (const RewriteKind kind : options.rewrite.kinds)
            kinds.push_back(toString(kind));
        add("--rewrite", join(kinds, ","));
    }
    if (options.coldCaches)
        words.emplace_back("--cold");
    if (options.pipeline != PipelineTuning::AsProblemSays)
        add("--pipeline", options.pipeline == PipelineTuning::Joint ? "joint" : "stages");
    if (!target.isRecorded() && !devices.remote().command.isEmpty())
        add("--runner", devices.remote().command.toStdString());
    if (!target.isRecorded() && !devices.choice().device.empty())
        add("--device", devices.choice().device);
    if (!tablePath.isEmpty()) {
        add("--table", tablePath.toStdString());
        words.emplace_back("--retune");
    }
    return toQt(joinShellWords(words));
}

} // namespace ndtune
