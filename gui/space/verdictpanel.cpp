#include "gui/space/verdictpanel.h"

#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"
#include "gui/shell/look.h"
#include "gui/shell/workbench.h"

#include "engine/base/error.h"
#include "engine/session/rows.h"
#include "engine/table/table.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QStyleOptionComboBox>

namespace ndtune {

namespace {

/// Closed, it has room only for the first part of a run's title.
class HistoryBox : public QComboBox {
protected:
    void initStyleOption(QStyleOptionComboBox* option) const override
    {
        QComboBox::initStyleOption(option);
        option->currentText = option->currentText.section(" · ", 0, 0);
    }
};

/// For use in a sentence. One with many parameters goes by its role.
QString phrase(const Configuration& configuration, const char* role)
{
    return configuration == Configuration{}      ? "the driver's choice"
           : configuration.parameters.size() > 2 ? role
                                                 : configurationText(configuration);
}

} // namespace

VerdictPanel::VerdictPanel(Workbench& workbench)
    : Panel(workbench), m_headline(plainLabel()), m_detail(plainLabel({}, true)), m_history(new HistoryBox),
      m_button(new QPushButton)
{
    scaleFont(m_headline, 1.45, true);
    m_headline->setObjectName("verdict");
    m_headline->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_detail->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_history->setAccessibleName("Runs of this kernel");
    m_history->setToolTip("This kernel's runs");
    m_history->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_history->setMinimumContentsLength(5);
    m_button->setObjectName("nextStep");
    QBoxLayout* top = row({m_headline, m_history, m_button});
    top->setStretch(0, 1);
    QBoxLayout* layout = column({m_detail}, 6);
    layout->insertLayout(0, top);
    layout->setSpacing(1);
    setLayout(layout);

    connect(m_history, &QComboBox::activated, this,
            [this](int place) { m_workbench.showRun(m_runs[static_cast<std::size_t>(place)]); });
    connect(m_button, &QPushButton::clicked, this, [this] {
        if (m_step == Step::Add)
            emit addToTableRequested();
        else if (m_step == Step::Resume)
            m_workbench.tune(m_workbench.entry(), {.resumeFrom = m_workbench.run()});
        else
            m_workbench.tune(m_workbench.entry());
    });
    connect(&workbench, &Workbench::entryChanged, this, &Panel::invalidate);
    connect(&workbench, &Workbench::tableChanged, this, &Panel::invalidate);
}

bool VerdictPanel::isInTable() const
{
    const auto& table = m_workbench.table();
    try {
        for (const RunPointer& run : m_workbench.shownRuns()) {
            for (const Row& row : rowsOf(run->index.run())) {
                const Row* held = table ? table->find(row.key, row.device) : nullptr;
                if (!held || held->lws != row.lws || held->wbsm != row.wbsm || held->parameters != row.parameters ||
                    (!held->sourceHash.empty() && held->sourceHash != row.sourceHash))
                    return false;
            }
        }
    } catch (const Error&) {
        return false;
    }
    return true;
}

VerdictPanel::Summary VerdictPanel::summarise(const Entry& entry, const RunRecord* run) const
{
    const Accents colours = accents(palette());
    const QString description = entry.state ? toQt(entry.state->summary.description) : "";
    if (!run && !entry.failure.isEmpty())
        return {entry.name + " cannot run", entry.failure.section('\n', 0, 1).simplified().left(300), colours.bad,
                entry.state ? Step::Tune : Step::None};
    if (!run)
        return {entry.name, description.isEmpty() ? " " : description, {}, Step::Tune};
    const RunIndex& index = run->index;
    const QString name = entry.stages().size() > 1 ? entry.name + " / " + run->stage : entry.name;
    const QString baseline = phrase(index.baseline(), "the baseline");
    if (run->state == RunRecord::State::Planned) {
        return {name,
                (description.isEmpty() ? "" : description + (description.endsWith('.') ? " " : ". ")) +
                    countText(run->info().space->size(), "candidate", "candidates") + " against " + baseline +
                    (run->info().baseline != run->info().origin ? ", the table's row." : "."),
                {},
                Step::Tune};
    }
    if (run->state == RunRecord::State::Ended && !run->isInterrupted())
        return summariseResult(entry, *run);

    QString soFar =
        countText(index.size()) + " of " + countText(std::max(index.size(), run->info().space->size())) + " tried.";
    const double baselineMs = index.workingMs(index.baseline());
    if (const auto fastest = index.fastest(); fastest && index.workingMs(*fastest) == baselineMs)
        soFar += " Nothing has beaten " + baseline + " yet.";
    else if (fastest && baselineMs > 0)
        soFar += " Best so far " + configurationText(index.trial(*fastest).configuration) + ", " +
                 ratioText(baselineMs / index.workingMs(*fastest)) + " against " + baseline + ", not yet confirmed.";
    if (run->state == RunRecord::State::Running)
        return {"Tuning " + name + "…", soFar};
    if (run->journal.isEmpty())
        return {name, soFar, {}, entry.state ? Step::Tune : Step::None};
    return {"Stopped", soFar, colours.warning,
            !entry.state                                         ? Step::None
            : entry.isStale(*run) || entry.isFromElsewhere(*run) ? Step::Tune
                                                                 : Step::Resume};
}

VerdictPanel::Summary VerdictPanel::summariseResult(const Entry& entry, const RunRecord& run) const
{
    const Accents colours = accents(palette());
    const Result& result = *run.result();
    const RunIndex& index = run.index;
    if (result.verdict == Verdict::Failed)
        return {"Tuning failed", toQt(result.failure).section('\n', 0, 1).simplified().left(300), colours.bad,
                entry.state ? Step::Tune : Step::None};
    if (result.verdict == Verdict::FromTable)
        return {"From the table", configurationText(result.best) + " was not searched again."};

    const auto winner = index.winner();
    const QString rate = rateText(run.info().metric, result.bestMs);
    const QString best = timeText(result.bestMs) + (rate.isEmpty() ? "" : " (" + rate + ")");
    Summary summary{.step = isInTable() ? Step::Added : Step::Add};
    const double chosenMs = index.workingMs(index.baseline());
    if (index.baseline() != result.baseline && chosenMs > 0 && winner) {
        summary.headline = ratioText(chosenMs / index.workingMs(*winner)) + " against your baseline";
        summary.detail = "By medians alone: tune again to confirm it. The winner takes " + best + ".";
    } else if (result.verdict == Verdict::Faster) {
        summary.headline = ratioText(result.speedup) + " faster";
        if (result.speedupInterval[0] < result.speedupInterval[1])
            summary.headline += QString("  (%1–%2)")
                                    .arg(result.speedupInterval[0], 0, 'f', 2)
                                    .arg(result.speedupInterval[1], 0, 'f', 2);
        summary.detail = phrase(result.best, "The winner") + " takes " + best + " against " +
                         timeText(result.baselineMs) + " for " + phrase(result.baseline, "the baseline") + ".";
        summary.colour = colours.good;
    } else {
        summary.headline = "No measurable gain";
        summary.detail = "Keep " + phrase(result.best, "the baseline") + ", at " + best + ".";
    }
    summary.detail += entry.isRecorded()                        ? " Recorded times."
                      : winner && index.trial(*winner).verified ? " Output verified."
                                                                : " Output not checked.";
    if (entry.isFromElsewhere(run))
        summary.detail += " Measured on " + machineText(*run.machine) + ".";
    if (const auto ties = std::ranges::count_if(result.ties, [&](const auto& tie) { return tie != result.best; }))
        summary.detail += " " + countText(static_cast<std::uint64_t>(ties), "tie.", "ties.");
    if (const auto failed =
            std::ranges::count_if(index.run().trials(), [](const Trial& trial) { return trial.status != Status::Ok; }))
        summary.detail +=
            " " + countText(static_cast<std::uint64_t>(failed), "candidate failed.", "candidates failed.");
    if (!result.warnings.empty())
        summary.detail += "\n⚠ " + toQt(result.warnings.front()).left(240) +
                          (result.warnings.size() > 1 ? " (More in the log.)" : "");
    if (entry.isStale(run))
        summary = {"Stale: " + summary.headline, "The files have changed since this was measured. " + summary.detail,
                   colours.warning, Step::Tune};
    return summary;
}

void VerdictPanel::listRuns(const Entry& entry)
{
    std::vector<RunPointer> runs;
    for (const RunPointer& run : entry.runs) {
        if (run->stage == m_workbench.stage())
            runs.insert(runs.begin(), run);
    }
    // The plan is worth a line where no run is of the present settings and device.
    if (const RunPointer plan = entry.plan(m_workbench.stage());
        plan && (plan == m_workbench.run() || !entry.latest(m_workbench.stage(), true)))
        runs.insert(runs.begin(), plan);
    if (runs != m_runs) {
        m_runs = runs;
        m_history->clear();
        for (const RunPointer& run : runs)
            m_history->addItem(run->state == RunRecord::State::Planned ? "Next run" : run->title);
        fitPopup(m_history);
    }
    m_history->setCurrentIndex(static_cast<int>(std::ranges::find(runs, m_workbench.run()) - runs.begin()));
    m_history->setVisible(runs.size() > 1);
}

void VerdictPanel::refresh()
{
    const EntryPointer& entry = m_workbench.entry();
    if (!entry)
        return;
    const Summary summary = summarise(*entry, m_workbench.run().get());
    m_headline->setText(summary.headline);
    const RunPointer& run = m_workbench.run();
    const bool namesStage = run && run->state == RunRecord::State::Ended && entry->stages().size() > 1;
    m_detail->setText(namesStage ? run->stage + ": " + summary.detail : summary.detail);
    QPalette coloured;
    if (summary.colour.isValid())
        coloured.setColor(QPalette::WindowText, summary.colour);
    m_headline->setPalette(coloured);
    listRuns(*entry);

    if (std::exchange(m_step, summary.step) != summary.step) {
        const char* const texts[] = {"", "Tune", "Resume", "Add to table", "In the table"};
        const char* const icons[] = {"tune", "tune", "tune", "add", "check"};
        m_button->setText(texts[static_cast<int>(m_step)]);
        m_button->setIcon(namedIcon(icons[static_cast<int>(m_step)]));
    }
    m_button->setVisible(m_step != Step::None);
    m_button->setEnabled(m_step == Step::Add || (m_step != Step::Added && !entry->tuneJob));
}

} // namespace ndtune
