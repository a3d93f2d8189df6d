#include "gui/space/verdictpanel.h"

#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"
#include "gui/model/tunemarked.h"
#include "gui/widgets/look.h"

#include <QBoxLayout>
#include <QColor>
#include <QLabel>
#include <QMenu>
#include <QToolButton>

#include <vector>

namespace ndtune {

VerdictPanel::VerdictPanel(Selection& selection, Tuning& tuning, Tables& tables, ResultRows& rows)
    : Panel(selection), m_tuning(tuning), m_tables(tables), m_rows(rows), m_subject(elidedLabel()),
      m_headline(plainLabel()), m_detail(plainLabel({}, true)), m_warning(elidedLabel()), m_button(new QToolButton),
      m_destinations(new QMenu(this))
{
    scaleFont(m_headline, 1.45, true);
    scaleFont(m_subject, 1, true);
    m_headline->setObjectName("verdict");
    m_subject->setObjectName("subject");
    m_detail->setObjectName("verdictDetail");
    m_detail->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_button->setObjectName("nextStep");
    m_button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    m_button->setMinimumHeight(fontMetrics().height() + 12);

    QBoxLayout* top = row({m_headline, m_subject, m_button});
    top->setSpacing(14);
    top->setStretch(1, 1);
    QBoxLayout* layout = column({m_detail, m_warning});
    layout->insertLayout(0, top);
    layout->setContentsMargins(10, 5, 6, 5);
    layout->setSpacing(1);
    setLayout(layout);

    connect(m_button, &QToolButton::clicked, this, &VerdictPanel::takeNextStep);
    connect(m_destinations, &QMenu::aboutToShow, this, &VerdictPanel::listDestinations);
    connect(&tables, &Tables::changed, this, &Panel::invalidate);
}

void VerdictPanel::takeNextStep()
{
    if (m_step == VerdictText::Step::Add)
        m_rows.addWinners(m_tables.current());
    else if (m_step == VerdictText::Step::Resume)
        m_tuning.resume(m_selection.target(), m_selection.run());
    else
        tuneMarked(m_selection, m_tuning);
}

void VerdictPanel::listDestinations()
{
    m_destinations->clear();
    for (TableDocument* document : m_tables.documents())
        m_destinations->addAction("Add to " + menuText(document->name()), document,
                                  [this, document] { m_rows.addWinners(*document); });
    m_destinations->addAction("Add to a &New Table", this, [this] { m_rows.addToNewTable(m_rows.winners()); });
}

void VerdictPanel::showStep(VerdictText::Step step)
{
    using enum VerdictText::Step;
    m_step = step;
    const std::vector<Row> rows = step == Add ? m_rows.winners() : std::vector<Row>();
    const bool added = step == Add && m_rows.areInTable(rows);
    const QString table = menuText(fontMetrics().elidedText(m_tables.current().name(), Qt::ElideMiddle, 150));
    const QString count = rows.size() > 1 ? QString("%1 rows ").arg(rows.size()) : "";
    m_button->setText(step == Resume ? "Resume"
                      : step != Add  ? "Tune"
                      : added        ? "In " + table
                                     : "Add " + count + "to " + table);
    m_button->setIcon(namedIcon(step != Add ? "tune" : added ? "check" : "add"));
    m_button->setMenu(step == Add ? m_destinations : nullptr);
    m_button->setPopupMode(added         ? QToolButton::InstantPopup
                           : step == Add ? QToolButton::MenuButtonPopup
                                         : QToolButton::DelayedPopup);
    m_button->setVisible(step != None);
    m_button->setEnabled(step == Add || !m_tuning.isQueued(*m_selection.target()));
}

void VerdictPanel::refresh()
{
    if (!m_selection.target())
        return;
    const VerdictText text = describeVerdict(*m_selection.target(), m_selection.run().get());
    const Accents colours = accents(palette());
    const QColor tones[] = {{}, colours.good, colours.warning, colours.bad};
    m_subject->setText(text.subject);
    m_headline->setText(text.headline);
    setTextColour(m_headline, tones[static_cast<int>(text.tone)]);
    m_detail->setText(text.detail.isEmpty() ? " " : text.detail);
    const qsizetype warnings = text.warnings.size();
    m_warning->setText((warnings > 1 ? QString("⚠ 1 of %1: ").arg(warnings) : "⚠ ") +
                       sentenceText(text.warnings.value(0)));
    m_warning->setToolTip(literalHtml(text.warnings.join("\n\n")));
    m_warning->setVisible(warnings > 0);
    setTextColour(m_warning, colours.warning);
    showStep(text.next);
}

} // namespace ndtune
