#include "gui/shell/tablelink.h"

#include "engine/base/error.h"
#include "engine/qt/qtext.h"
#include "engine/session/rows.h"
#include "engine/table/key.h"
#include "engine/table/keyparts.h"
#include "gui/shell/workbench.h"
#include "gui/table/tablepanel.h"

#include <QTimer>

namespace ndtune {

namespace {

/// Each match takes a reading of its problem, so a huge table gets them for its first rows only.
constexpr std::size_t maxMatchedRows = 2000;

KnownKernel knownKernel(const TargetSummary& summary, const TargetSummary::Stage& stage)
{
    Values parameters;
    for (const auto& setting : summary.settings) {
        if (setting.kind == TargetSummary::Setting::Kind::Parameter)
            parameters[setting.name] = setting.value;
    }
    return {stage.configId, stage.sourceHash, stage.gws, parameters};
}

const TargetSummary::Stage* stageWithId(const TargetSummary& summary, std::string_view configId)
{
    const auto found = std::ranges::find(summary.stages, configId, &TargetSummary::Stage::configId);
    return found == summary.stages.end() ? nullptr : &*found;
}

bool isTunable(const Entry& entry)
{
    return entry.isProblem() && entry.kind == Entry::Kind::Target;
}

} // namespace

TableLink::TableLink(Workbench& workbench, TablePanel& panel)
    : QObject(&panel), m_workbench(workbench), m_panel(panel), m_matchDelay(new QTimer(this))
{
    m_matchDelay->setSingleShot(true);
    m_matchDelay->setInterval(200);
    connect(m_matchDelay, &QTimer::timeout, this, &TableLink::matchRows);

    workbench.setTable(panel.table());
    connect(&panel, &TablePanel::tableChanged, this, [this] {
        m_workbench.setTable(m_panel.table());
        m_matchDelay->start();
    });
    connect(&panel, &TablePanel::fileOpened, &workbench, &Workbench::remember);
    connect(&panel, &TablePanel::message, this, [this](Finding::Level level, const QString& text) {
        emit m_workbench.noticed(level == Finding::Level::Error     ? Notice::Error
                                 : level == Finding::Level::Warning ? Notice::Warning
                                                                    : Notice::Note,
                                 text);
    });
    connect(&panel, &TablePanel::showRequested, this, [this](const QString& key) { goToRow(key, Errand::Show); });
    connect(&panel, &TablePanel::remeasureRequested, this,
            [this](const QString& key) { goToRow(key, Errand::Remeasure); });
    connect(&panel, &TablePanel::retuneRequested, this, [this](const QString& key) { goToRow(key, Errand::Retune); });
    connect(&workbench, &Workbench::entryChanged, this, &TableLink::continueErrand, Qt::QueuedConnection);
    connect(&workbench, &Workbench::tableRequested, &panel, &TablePanel::openFile);
    connect(&workbench, &Workbench::devicesChanged, this, [this] { m_panel.setDevice(m_workbench.device()); });
    connect(&workbench, &Workbench::entriesChanged, this, &TableLink::tellKernels);
    connect(&workbench, &Workbench::entryChanged, this, &TableLink::tellKernels);
    connect(&workbench, &Workbench::currentChanged, this, [this] {
        // Only a new key moves the table's selection, which the user may be working with.
        if (const RunPointer& run = m_workbench.run();
            run && std::exchange(m_shownKey, run->info().key) != run->info().key)
            m_panel.showKey(toQt(m_shownKey));
    });
}

void TableLink::tellKernels()
{
    std::vector<KnownKernel> kernels;
    std::string problems;
    for (const EntryPointer& entry : m_workbench.entries()) {
        if (!isTunable(*entry))
            continue;
        problems += entry->state->fingerprint;
        for (const auto& stage : entry->state->summary.stages) {
            kernels.push_back(knownKernel(entry->state->summary, stage));
            problems += stage.configId;
        }
    }
    if (std::exchange(m_problems, problems) != problems) {
        m_lookedFor.clear();
        m_matchDelay->start();
    }
    const std::size_t atPresentSettings = kernels.size();
    for (const auto& [id, match] : m_matches) {
        if (std::ranges::count(std::span(kernels).first(atPresentSettings), id, &KnownKernel::configId) == 0)
            kernels.push_back(knownKernel(match.summary, *stageWithId(match.summary, id)));
    }

    // Telling the table makes it check every row again.
    std::string digest;
    for (const KnownKernel& kernel : kernels)
        digest += kernel.configId + kernel.sourceHash;
    if (std::exchange(m_told, digest) != digest)
        m_panel.setKnownKernels(kernels);
}

void TableLink::matchRows()
{
    const std::shared_ptr<const Table> table = m_panel.table();
    std::vector<std::string> ids;
    for (std::size_t place = 0; place < std::min(table->size(), maxMatchedRows); ++place) {
        if (const auto [id, isNew] = m_lookedFor.emplace(splitEnding(table->row(place).key).configId); isNew)
            ids.push_back(*id);
    }
    if (ids.empty())
        return;
    std::vector<TargetRequest> problems;
    for (const EntryPointer& entry : m_workbench.entries()) {
        if (isTunable(*entry))
            problems.push_back(entry->request);
    }
    m_workbench.engine().onFiles([ids, problems] { return matchConfigIds(ids, problems); },
                                 [this, ids](std::map<std::string, ConfigIdMatch> matches) {
                                     for (const std::string& id : ids)
                                         m_matches.erase(id);
                                     m_matches.merge(matches);
                                     tellKernels();
                                 },
                                 m_workbench.reporter("The table's rows were not linked to their kernels"));
}

void TableLink::goToRow(const QString& key, Errand errand)
{
    const std::string whole = key.toStdString();
    const std::string id(splitEnding(whole).configId);
    const auto& entries = m_workbench.entries();
    auto found = std::ranges::find_if(entries, [&](const EntryPointer& entry) {
        return isTunable(*entry) && stageWithId(entry->state->summary, id);
    });
    if (const auto match = m_matches.find(id); found == entries.end() && match != m_matches.end()) {
        found = std::ranges::find(entries, toQt(match->second.request.target), &Entry::source);
        if (found != entries.end()) {
            (*found)->request = match->second.request;
            m_workbench.reload(*found);
        }
    }
    if (found == entries.end())
        return emit m_workbench.noticed(Notice::Warning, "Open the problem of " + key + " first.");
    const TargetSummary::Stage* stage = stageWithId((*found)->state->summary, id);
    m_awaited = {whole, *found, errand};
    m_workbench.show(*found, stage ? toQt(stage->name) : QString());
    continueErrand();
}

void TableLink::continueErrand()
{
    if (!m_awaited)
        return;
    const Awaited awaited = *m_awaited;
    const Entry& entry = *awaited.entry;
    const std::string id(splitEnding(awaited.key).configId);
    const TargetSummary::Stage* stage = stageWithId(entry.state->summary, id);
    if (awaited.entry != m_workbench.entry())
        return m_awaited.reset();
    // Until its new settings are read, its failure and plans are those of the old ones.
    if (!stage || (entry.plans.empty() && entry.failure.isEmpty()))
        return;
    m_awaited.reset();
    const auto warn = [&](const QString& text) { emit m_workbench.noticed(Notice::Warning, toQt(awaited.key) + text); };
    if (entry.plans.empty())
        return;
    const auto found = std::ranges::find_if(
        entry.plans, [&](const RunPointer& plan) { return std::ranges::count(plan->info().stages, stage->name) > 0; });
    if (found == entry.plans.end())
        return warn(" is the row of a stage that has nothing to search.");
    const RunPointer plan = *found;
    m_workbench.show(awaited.entry, plan->stage);

    const DeviceInfo& device = plan->info().device;
    const std::shared_ptr<const Table> table = m_panel.table();
    const Row* row = table->find(awaited.key, device.name);
    if (!row || awaited.key != tableKey(id, device, m_workbench.options().aclRelease)) {
        if (awaited.errand != Errand::Show)
            warn(" is a row of another device than " + toQt(device.name) + ". Choose its own under Device first.");
        return;
    }
    if (awaited.errand == Errand::Retune)
        return m_workbench.tune(awaited.entry, {.stages = {plan->stage}});
    if (plan->info().stages.size() > 1) {
        if (awaited.errand == Errand::Remeasure)
            warn(" is tuned together with other stages, so it can be retuned but not measured alone.");
        return;
    }
    if (awaited.errand == Errand::Remeasure && !m_workbench.canMeasure())
        m_workbench.showRun(plan);
    const Configuration configuration{row->lws, row->wbsm,
                                      row->parameters.empty() ? plan->info().origin.parameters : row->parameters};
    m_workbench.select(configuration);
    if (awaited.errand == Errand::Remeasure)
        m_workbench.measure(configuration == plan->info().origin ? std::vector{configuration}
                                                                 : std::vector{configuration, plan->info().origin});
}

bool TableLink::addWinners()
{
    std::vector<Row> rows;
    for (const RunPointer& run : m_workbench.shownRuns()) {
        if (run->hasChoice() && !m_workbench.entry()->isStale(*run))
            std::ranges::copy(rowsOf(run->index.run()), std::back_inserter(rows));
    }
    return !rows.empty() && m_panel.putRows(rows);
}

bool TableLink::addSelected()
{
    try {
        return m_workbench.selected() &&
               m_panel.putRows(rowsOf(m_workbench.run()->index.run(), *m_workbench.selected()));
    } catch (const Error& error) {
        emit m_workbench.noticed(Notice::Error, toQt(error.what()));
        return false;
    }
}

} // namespace ndtune
