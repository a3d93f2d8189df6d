#include "gui/explain/whypanel.h"

#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"
#include "gui/explain/axisbars.h"
#include "gui/explain/explanationpictures.h"
#include "gui/explain/figuretable.h"
#include "gui/explain/findinglist.h"
#include "gui/widgets/look.h"

#include <QAction>
#include <QBoxLayout>
#include <QCheckBox>
#include <QFont>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QWidget>

#include <algorithm>
#include <functional>
#include <optional>
#include <vector>

namespace ndtune {

namespace {

/// So that the findings stay in view below them.
constexpr std::size_t figuresInSummary = 8;

} // namespace

WhyPanel::WhyPanel(Selection& selection, Explanations& explanations, Measuring& measuring, ResultRows& rows)
    : Panel(selection), m_explanations(explanations), m_measuring(measuring), m_typed(new QLineEdit),
      m_figures(new FigureTable), m_all(new QCheckBox("All figures")), m_modelled(elidedLabel()),
      m_note(plainLabel({}, true)), m_pictures(new ExplanationPictures(explanations)),
      m_findings(new FindingList(selection, explanations, measuring, m_pictures)),
      m_axesTitle(heading("What matters most")), m_axes(new AxisBars), m_axesCaveat(plainLabel({}, true))
{
    m_typed->setPlaceholderText("Try a size: 32,4");
    m_typed->setToolTip("A local size and parameters to measure now: 32,4 or 16x16 TILE=2 (Ctrl+L)");
    m_typed->setAccessibleName("Try a size");
    setFocusProxy(m_typed);
    QFont italic = smallFont(font());
    m_all->setFont(italic);
    italic.setItalic(true);
    m_modelled->setFont(italic);
    m_modelled->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    makeQuiet(m_modelled);
    makeQuiet(m_axesCaveat);
    m_axesCaveat->setObjectName("axesCaveat");
    makeQuiet(m_note);
    m_note->setObjectName("whyNote");
    m_note->setTextInteractionFlags(Qt::TextSelectableByMouse);

    auto* content = new QWidget;
    QBoxLayout* layout = column({m_figures, m_findings, m_axesTitle, m_axes, m_axesCaveat, m_note, nullptr});
    QBoxLayout* under = row({m_all, m_modelled});
    under->setStretch(1, 1);
    layout->insertLayout(1, under);
    layout->setContentsMargins(4, 0, 6, 6);
    content->setLayout(layout);
    QBoxLayout* whole = column({scrolling(content)});
    whole->insertLayout(0, makeActions(rows));
    whole->setSpacing(0);
    setLayout(whole);

    connect(m_typed, &QLineEdit::returnPressed, this, [this] { m_measuring.measureTyped(m_typed->text()); });
    connect(m_all, &QCheckBox::toggled, this, &Panel::invalidate);
    connect(m_figures, &FigureTable::mapRequested, &explanations, &Explanations::mapFigure);
    connect(&explanations, &Explanations::changed, this, &Panel::invalidate);
}

QLayout* WhyPanel::makeActions(ResultRows& rows)
{
    auto* menu = new QMenu(this);
    menu->setToolTipsVisible(true);
    const auto add = [&](const QString& text, const QString& tip,
                         const std::function<void(const Configuration&, bool)>& act) {
        QAction* action = menu->addAction(text, this, [this, act](bool checked) {
            if (const auto selected = m_selection.configuration())
                act(*selected, checked);
        });
        action->setToolTip(tip);
        return action;
    };
    m_measure = add("&Measure Again", "Take fresh samples now, in turns with the baseline",
                    [this](const Configuration& selected, bool) { m_measuring.measure({selected}); });
    m_pin = add("&Pin", "Keep it in the Samples plot",
                [this](const Configuration& selected, bool) { m_selection.run()->togglePinned(selected); });
    m_baseline = add("Use as &Baseline", "Hold the others against it, here and in the next search",
                     [this](const Configuration& selected, bool checked) {
                         m_measuring.chooseBaseline(checked ? std::optional(selected) : std::nullopt);
                     });
    m_add = add("&Add It to the Table", "Put it into the current table, although it may not be the winner",
                [&rows](const Configuration&, bool) { rows.addSelected(); });
    m_pin->setCheckable(true);
    m_baseline->setCheckable(true);
    QBoxLayout* top = row({heading("Why"), m_typed, menuButton("Selected", menu)});
    top->setContentsMargins(6, 2, 2, 2);
    top->setSpacing(6);
    return top;
}

void WhyPanel::updateActions()
{
    const RunPointer& run = m_selection.run();
    const auto selected = m_selection.configuration();
    const auto place = selected ? run->index().run().find(*selected) : std::nullopt;
    const bool works = place && run->index().works(*place);
    const bool inconclusive = run && run->result() && run->result()->verdict == Verdict::Inconclusive;
    m_typed->setEnabled(run != nullptr);
    m_measure->setEnabled(selected && m_measuring.isPossible());
    m_pin->setEnabled(place.has_value());
    m_pin->setChecked(selected && std::ranges::count(run->pinned(), *selected));
    m_baseline->setEnabled(works);
    m_baseline->setChecked(selected && *selected == run->index().baseline());
    m_add->setEnabled(works && !inconclusive && run->state() == RunDocument::State::Ended &&
                      !m_selection.target()->isStale(*run) && !run->hasChangedOutput());
}

QString WhyPanel::note() const
{
    const RunPointer& run = m_selection.run();
    QStringList lines;
    if (const auto selected = m_selection.configuration()) {
        const auto place = run->index().run().find(*selected);
        if (place && !run->index().works(*place))
            lines << configurationText(*selected) + ", " + statusText(run->index().trial(*place).status) + ": " +
                         toQt(run->index().trial(*place).detail).left(400);
        else if (const QString why = place ? "" : whyExcluded(run->info(), *selected); !why.isEmpty())
            lines << configurationText(*selected) + " is excluded: " + why + ".";
    }
    lines << m_explanations.status();
    return lines.join('\n').trimmed();
}

void WhyPanel::refresh()
{
    const RunPointer& run = m_selection.run();
    const std::vector<FigureColumn> columns = run ? figureColumns(*run) : std::vector<FigureColumn>();
    std::vector<FigureRow> rows = run ? figureRows(*run, columns, m_explanations) : std::vector<FigureRow>();
    std::size_t shown = 0;
    std::erase_if(rows, [&](const FigureRow& figure) {
        const bool telling = !figure.isDetail && (figure.differs() || columns.size() == 1) && shown < figuresInSummary;
        const bool kept = m_all->isChecked() || figure.isSummary || telling ||
                          (!figure.name.empty() && figure.name == m_explanations.mappedFigure());
        shown += kept;
        return !kept;
    });
    m_figures->setFigures(columns, rows, m_explanations.mappedFigure());
    m_figures->setVisible(run != nullptr);
    m_all->setVisible(run != nullptr);
    m_modelled->setText(std::ranges::any_of(rows, &FigureRow::modelled) ? "italics: from a model" : "");
    m_note->setText(note());
    m_note->setVisible(!m_note->text().isEmpty());
    m_findings->refresh();
    m_pictures->setColumns(columns);
    const bool hasEffects = run && run->state() == RunDocument::State::Ended && !run->info().origin.parameters.empty();
    const std::vector<AxisEffect> effects = hasEffects ? axisEffects(run->index()) : std::vector<AxisEffect>();
    m_axes->setEffects(effects);
    m_axes->setVisible(!effects.empty());
    m_axesTitle->setVisible(!effects.empty());
    m_axesCaveat->setText(effects.empty() ? QString() : effectsCaveat(run->index()));
    m_axesCaveat->setVisible(!m_axesCaveat->text().isEmpty());
    updateActions();
}

} // namespace ndtune
