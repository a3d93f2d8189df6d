#include "gui/shell/workbench.h"

#include "engine/base/shellwords.h"
#include "engine/base/text.h"
#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"
#include "engine/table/key.h"
#include "engine/table/table.h"

#include <QFileSystemWatcher>
#include <QTimer>

namespace ndtune {

Workbench::Workbench()
    : m_watcher(new QFileSystemWatcher(this)), m_planDelay(new QTimer(this)), m_engine(std::make_unique<Engine>())
{
    // Walking down the browser must not build every kernel on the way.
    m_planDelay->setSingleShot(true);
    m_planDelay->setInterval(250);
    connect(m_planDelay, &QTimer::timeout, this, &Workbench::plan);
    connect(m_watcher, &QFileSystemWatcher::fileChanged, this, [this](const QString& path) {
        // An editor may replace the file in several steps.
        QTimer::singleShot(150, this, [this, file = path.toStdString()] {
            for (const EntryPointer& entry : m_entries) {
                if (entry->source == toQt(file) ||
                    (entry->state && std::ranges::count(entry->state->summary.files, file)))
                    reload(entry);
            }
        });
    });
    connectEngine();
}

Workbench::~Workbench() = default;

RunPointer Workbench::makeRecord(RunIndex index, RunRecord::State state, const std::optional<QString>& machine)
{
    auto record = std::make_shared<RunRecord>(RunRecord{.index = std::move(index), .state = state, .machine = machine});
    const RunInfo& info = record->info();
    record->stage = toQt(info.stages.empty() ? info.kernel : join(info.stages, " + "));
    QStringList parts;
    if (volume(info.rules.gws) > 1)
        parts << extentText(info.rules.gws);
    parts << toQt(toString(info.mode));
    if (machine && !machine->isEmpty())
        parts << *machine;
    if (!info.device.name.empty())
        parts << toQt(info.device.name);
    record->title = parts.join(" · ");
    if (const auto winner = record->index.winner())
        record->selected = record->index.trial(*winner).configuration;
    return record;
}

void Workbench::show(const EntryPointer& entry, const QString& stage)
{
    if (entry != m_entry && m_entry)
        m_engine->stop(std::exchange(m_entry->planJob, 0));
    const bool another = entry != m_entry;
    m_entry = entry;
    m_stage = stage;
    pickRun();
    if (another) {
        watchFiles();
        emit diagnosed(entry ? entry->failure : QString());
        m_planDelay->start();
    }
}

void Workbench::pickRun()
{
    m_run = nullptr;
    if (m_entry) {
        const QStringList stages = m_entry->stages();
        if (!stages.contains(m_stage))
            m_stage = stages.value(0);
        m_run = m_entry->latest(m_stage, true);
        if (!m_run)
            m_run = m_entry->plan(m_stage);
    }
    showRun(m_run);
}

void Workbench::showRun(const RunPointer& run)
{
    m_run = run;
    if (run)
        m_stage = run->stage;
    if (m_other == m_run)
        m_other = nullptr;
    emit currentChanged();
}

void Workbench::compareWith(const RunPointer& other)
{
    m_other = other;
    emit currentChanged();
}

void Workbench::touch(const Entry* entry, const RunPointer& run)
{
    emit entryChanged(entry);
    if (run && (run == m_run || run == m_other))
        emit runChanged();
}

void Workbench::select(const Configuration& configuration)
{
    if (!m_run || m_run->selected == configuration)
        return;
    m_run->selected = configuration;
    emit selectionChanged();
}

void Workbench::togglePinned(const Configuration& configuration)
{
    if (std::erase(m_run->pinned, configuration) == 0)
        m_run->pinned.push_back(configuration);
    emit selectionChanged();
}

void Workbench::chooseBaseline(const std::optional<Configuration>& baseline)
{
    m_run->index.chooseBaseline(baseline);
    if (baseline && !m_run->index.run().find(*baseline) && canMeasure())
        measure({*baseline});
    emit runChanged();
}

void Workbench::changeSetting(const std::string& name, const std::string& value)
{
    const auto before = m_entry->request.settings;
    if (value.empty())
        m_entry->request.settings.erase(name);
    else
        m_entry->request.settings[name] = value;
    if (before != m_entry->request.settings)
        reload(m_entry);
}

void Workbench::changeInput(const std::string& buffer, const QString& file)
{
    if (file.isEmpty())
        m_entry->request.inputs.erase(buffer);
    else
        m_entry->request.inputs[buffer] = file.toStdString();
    reload(m_entry);
}

void Workbench::targetChanged(const EntryPointer& entry)
{
    m_engine->stop(std::exchange(entry->planJob, 0));
    entry->plans.clear();
    if (entry == m_entry) {
        pickRun();
        m_planDelay->start();
    }
    emit entryChanged(entry.get());
}

void Workbench::close(const EntryPointer& entry)
{
    const EntryPointer closing = entry;
    m_engine->stop(closing->planJob);
    m_engine->stop(closing->tuneJob);
    std::erase(m_entries, closing);
    if (std::ranges::count(closing->runs, m_other))
        compareWith(nullptr);
    if (closing == m_entry)
        show(nullptr);
    emit entriesChanged();
}

std::vector<RunPointer> Workbench::unsavedRuns() const
{
    std::vector<RunPointer> unsaved;
    for (const EntryPointer& entry : m_entries)
        std::ranges::copy_if(entry->runs, std::back_inserter(unsaved), &RunRecord::unsaved);
    return unsaved;
}

void Workbench::setOptions(const TuneOptions& options)
{
    m_options = options;
    for (const EntryPointer& entry : m_entries) {
        if (!entry->plans.empty() || entry == m_entry)
            targetChanged(entry);
    }
    emit optionsChanged();
}

void Workbench::setTable(std::shared_ptr<const Table> table)
{
    const std::shared_ptr<const Table> before = std::exchange(m_table, std::move(table));
    const auto differs = [&](const std::string& key, const std::string& device) {
        const Row* was = before ? before->find(key, device) : nullptr;
        const Row* is = m_table->find(key, device);
        return was && is ? *was != *is : was != is;
    };
    const auto isOutOfDate = [&](const Entry& entry) {
        if (entry.plans.empty() || !before || before->dialect() != m_table->dialect())
            return true;
        const RunInfo& planned = entry.plans.front()->info();
        return differs(planned.key, planned.device.name) ||
               std::ranges::any_of(entry.state->summary.stages, [&](const TargetSummary::Stage& stage) {
                   return differs(tableKey(stage.configId, planned.device, m_options.aclRelease), planned.device.name);
               });
    };
    // A plan's baseline is the table's row. A run that is shown stays.
    for (const EntryPointer& entry : m_entries) {
        if (!isOutOfDate(*entry))
            continue;
        if (entry != m_entry)
            entry->plans.clear();
        else if (!m_run || m_run->state == RunRecord::State::Planned)
            targetChanged(entry);
    }
    emit tableChanged();
}

QString Workbench::command(const QString& tablePath) const
{
    std::vector<std::string> words{"ndtune", "tune", m_entry->request.target};
    const auto add = [&](const char* option, const std::string& value) { words.insert(words.end(), {option, value}); };
    for (const auto& [name, value] : m_entry->request.settings)
        add("--set", name + "=" + value);
    for (const auto& [buffer, file] : m_entry->request.inputs)
        add("--input", buffer + "=" + file);
    if (m_options.mode != Mode::Auto)
        add("--mode", toString(m_options.mode));
    if (m_options.budget.maxLaunches)
        add("--max-launches", std::to_string(*m_options.budget.maxLaunches));
    if (m_options.budget.maxConfigs)
        add("--max-configs", std::to_string(*m_options.budget.maxConfigs));
    if (m_options.budget.maxSeconds)
        add("--max-seconds", QString::number(*m_options.budget.maxSeconds).toStdString());
    if (m_options.timeoutSeconds != TuneOptions().timeoutSeconds)
        add("--timeout", QString::number(m_options.timeoutSeconds).toStdString());
    if (m_options.seed != TuneOptions().seed)
        add("--seed", std::to_string(m_options.seed));
    if (const auto& release = m_options.aclRelease)
        add("--acl-release", releaseText(*release).toStdString());
    if (m_options.coldCaches)
        words.emplace_back("--cold");
    if (m_options.pipeline != PipelineTuning::AsProblemSays)
        add("--pipeline", m_options.pipeline == PipelineTuning::Joint ? "joint" : "stages");
    if (!m_entry->isRecorded() && !m_remote.command.isEmpty())
        add("--runner", m_remote.command.toStdString());
    if (!m_entry->isRecorded() && !m_engine->device().device.empty())
        add("--device", m_engine->device().device);
    if (!tablePath.isEmpty()) {
        add("--table", tablePath.toStdString());
        words.emplace_back("--retune");
    }
    return toQt(joinShellWords(words));
}

void Workbench::report(const QString& what, const Failure& failure)
{
    if (failure.stopped)
        return;
    emit noticed(Notice::Error, what + ": " + failure.message);
    emit diagnosed(failure.message);
}

Engine::OnFailure Workbench::reporter(const QString& what)
{
    return [this, what](const Failure& failure) { report(what, failure); };
}

} // namespace ndtune
