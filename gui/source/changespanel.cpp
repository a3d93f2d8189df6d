#include "gui/source/changespanel.h"

#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"
#include "engine/rewrite/rewriteoutcome.h"
#include "gui/model/verdicttext.h"
#include "gui/widgets/dialogs.h"
#include "gui/widgets/diffview.h"
#include "gui/widgets/look.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>

namespace ndtune {

namespace {

const RewriteOutcome* rewritesOf(const RunPointer& run)
{
    return run && run->result() ? run->result()->rewrite.get() : nullptr;
}

QString rewriteSummary(const RewriteOutcome& outcome)
{
    if (!outcome.winner)
        return "No rewrite beat the original, of " + countText(outcome.attempts.size()) + " that were built.";
    QStringList parts{"the local size " + ratioText(outcome.speedupOfSize)};
    for (const auto& contribution : outcome.contributions)
        parts << toQt(contribution.step) + " " + ratioText(contribution.speedup);
    return "Rewritten with " + toQt(outcome.winner->recipe) + ". " +
           (parts.size() > 1 ? "What each part gains: " + parts.join(", ") + ". " : "") +
           (outcome.largestError ? QString("The output differs by at most %1.").arg(*outcome.largestError, 0, 'g', 3)
                                 : "The output is the same, bit for bit.");
}

QStringList refusalLines(const RewriteOutcome& outcome)
{
    QStringList lines;
    for (const auto& refusal : outcome.refusals)
        lines << rewriteTitle(refusal.kind) + " is not safe here" +
                     (refusal.line ? QString(" (line %1)").arg(refusal.line) : "") + ": " + toQt(refusal.reason);
    return lines;
}

} // namespace

ChangesPanel::ChangesPanel(Selection& selection, Exports& exports)
    : Panel(selection), m_summary(plainLabel({}, true)), m_accept(new QPushButton("Accept the New Output")),
      m_save(new QPushButton(namedIcon("save"), "Save Patch…")), m_diff(new DiffView)
{
    m_summary->setObjectName("changes");
    m_summary->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_accept->setToolTip("The edit was meant to change the output. Later versions are then compared with this one.");
    QBoxLayout* top = row({m_summary, m_accept, m_save}, 4);
    top->setStretch(0, 1);
    QBoxLayout* layout = column({m_diff});
    layout->insertLayout(0, top);
    layout->setStretch(1, 1);
    setLayout(layout);
    setFocusProxy(m_diff);
    connect(m_accept, &QPushButton::clicked, this, [this] {
        m_selection.run()->acceptOutput();
        m_selection.target()->notifyChanged();
    });
    connect(m_save, &QPushButton::clicked, this, [this, &exports] {
        if (const QString path = askToSave(this, "Save Patch", "rewrite", "Patch (*.patch)"); !path.isEmpty())
            exports.saveText(path, m_patch);
    });
}

bool ChangesPanel::hasContent(const Selection& selection)
{
    const RunPointer& run = selection.run();
    return run && (rewritesOf(run) || Versions::earlierVersion(*selection.target(), *run));
}

void ChangesPanel::refresh()
{
    const RunPointer& run = m_selection.run();
    const RunPointer earlier = run ? Versions::earlierVersion(*m_selection.target(), *run) : nullptr;
    const RewriteOutcome* rewrites = rewritesOf(run);
    QStringList lines;
    if (earlier && run->comparison())
        lines << comparisonText(*run->comparison());
    else if (earlier)
        lines << QString("Your edit since version %1. When a search of it ends, the two are compared.")
                     .arg(m_selection.target()->versionOf(*earlier));
    // These may be many, so they scroll with the diff.
    QStringList notes;
    for (const RunPointer& each :
         earlier && run->hasChangedOutput() ? std::vector{earlier, run} : std::vector<RunPointer>()) {
        for (const OutputRecord& record : each->output())
            notes << QString("Version %1 wrote ").arg(m_selection.target()->versionOf(*each)) + outputText(record);
    }
    if (rewrites) {
        lines << rewriteSummary(*rewrites);
        notes << refusalLines(*rewrites);
    }
    m_summary->setText(lines.join('\n'));
    m_accept->setVisible(run && run->hasChangedOutput());
    m_patch = rewrites ? toQt(rewrites->patch) : "";
    m_save->setVisible(!m_patch.isEmpty());
    if (!run || m_diffed.lock() != run) {
        m_diffed = run && run->result() ? run : nullptr;
        m_edit = earlier ? Versions::sourceDiff(*earlier, *run) : "";
    }
    m_diff->setDiff((notes.isEmpty() ? "" : notes.join('\n') + "\n\n") + m_patch + m_edit);
}

} // namespace ndtune
