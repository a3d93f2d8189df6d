#include "gui/shell/tablelink.h"

#include "engine/base/error.h"
#include "engine/qt/qtext.h"
#include "engine/session/rows.h"
#include "engine/table/keyparts.h"
#include "gui/shell/workbench.h"
#include "gui/table/tablepanel.h"

namespace ndtune {

TableLink::TableLink(Workbench& workbench, TablePanel& panel) : QObject(&panel), m_workbench(workbench), m_panel(panel)
{
    workbench.setTable(panel.table());
    connect(&panel, &TablePanel::tableChanged, this, [this] { m_workbench.setTable(m_panel.table()); });
    connect(&panel, &TablePanel::fileOpened, &workbench, &Workbench::remember);
    connect(&panel, &TablePanel::message, this, [this](Finding::Level level, const QString& text) {
        emit m_workbench.noticed(level == Finding::Level::Error     ? Notice::Error
                                 : level == Finding::Level::Warning ? Notice::Warning
                                                                    : Notice::Note,
                                 text);
    });
    connect(&panel, &TablePanel::showRequested, this, &TableLink::showKey);
    connect(&panel, &TablePanel::remeasureRequested, this, &TableLink::remeasure);
    connect(&panel, &TablePanel::retuneRequested, this, [this](const QString& key) {
        if (showKey(key))
            m_workbench.tune(m_workbench.entry(), {m_workbench.stage()});
    });
    connect(&workbench, &Workbench::tableRequested, &panel, &TablePanel::openFile);
    connect(&workbench, &Workbench::devicesChanged, this, [this] { m_panel.setDevice(m_workbench.device()); });
    connect(&workbench, &Workbench::entriesChanged, this, &TableLink::tellKernels);
    connect(&workbench, &Workbench::entryChanged, this, &TableLink::tellKernels);
    connect(&workbench, &Workbench::currentChanged, this, [this] {
        if (m_workbench.run())
            m_panel.showKey(toQt(m_workbench.run()->info().key));
    });
}

void TableLink::tellKernels()
{
    std::vector<KnownKernel> kernels;
    std::string digest;
    for (const EntryPointer& entry : m_workbench.entries()) {
        if (!entry->isProblem())
            continue;
        Values parameters;
        for (const auto& setting : entry->state->summary.settings) {
            if (setting.kind == TargetSummary::Setting::Kind::Parameter)
                parameters[setting.name] = setting.value;
        }
        for (const auto& stage : entry->state->summary.stages) {
            kernels.push_back({stage.configId, stage.sourceHash, stage.gws, parameters});
            digest += stage.configId + stage.sourceHash;
        }
    }
    // Telling the table makes it check every row again.
    if (std::exchange(m_told, digest) != digest)
        m_panel.setKnownKernels(kernels);
}

bool TableLink::showKey(const QString& key)
{
    const std::string whole = key.toStdString();
    for (const EntryPointer& entry : m_workbench.entries()) {
        if (!entry->isProblem() || entry->kind != Entry::Kind::Target)
            continue;
        for (const auto& stage : entry->state->summary.stages) {
            if (stage.configId == splitEnding(whole).configId) {
                m_workbench.show(entry, toQt(stage.name));
                return true;
            }
        }
    }
    emit m_workbench.noticed(Notice::Warning, "Open the problem of " + key + " at that size first.");
    return false;
}

void TableLink::remeasure(const QString& key)
{
    disconnect(m_awaitingPlan);
    if (!showKey(key))
        return;
    const auto measure = [this, key] {
        disconnect(m_awaitingPlan);
        const RunPointer run = m_workbench.run();
        const Row* row = run ? m_panel.table()->find(key.toStdString(), run->info().device.name) : nullptr;
        if (!row || run->info().key != row->key)
            return emit m_workbench.noticed(Notice::Warning, key + " is not a row of the chosen device.");
        const Configuration configuration{row->lws, row->wbsm, row->parameters};
        m_workbench.select(configuration);
        m_workbench.measure({configuration, run->info().origin});
    };
    if (m_workbench.run())
        measure();
    else
        m_awaitingPlan = connect(&m_workbench, &Workbench::currentChanged, this, measure, Qt::QueuedConnection);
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
