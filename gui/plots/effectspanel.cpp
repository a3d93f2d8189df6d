#include "gui/plots/effectspanel.h"

#include "engine/qt/axiseffects.h"
#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"
#include "gui/model/selection.h"
#include "gui/space/glyphs.h"
#include "gui/widgets/look.h"

#include <QAbstractItemView>
#include <QBoxLayout>
#include <QColor>
#include <QFrame>
#include <QHeaderView>
#include <QLabel>
#include <QRgb>
#include <QTableWidget>
#include <QTableWidgetItem>

#include <algorithm>
#include <cmath>
#include <vector>

namespace ndtune {

namespace {

/// Of an axis with more, the measured values nearest its best show.
constexpr std::size_t maxShownValues = 24;

std::vector<AxisEffect::Step> shownSteps(const AxisEffect& effect)
{
    std::vector<AxisEffect::Step> steps = effect.steps;
    if (steps.size() > maxShownValues / 2)
        std::erase_if(steps, [](const AxisEffect::Step& step) { return step.trials == 0; });
    while (steps.size() > maxShownValues)
        steps.erase(steps.front().slowdown > steps.back().slowdown ? steps.begin() : steps.end() - 1);
    return steps;
}

} // namespace

EffectsPanel::EffectsPanel(Selection& selection)
    : Panel(selection), m_caveat(plainLabel({}, true)), m_table(new QTableWidget)
{
    QLabel* help = elidedLabel();
    help->setText("The best time with each value, against the best of all. The most important axis comes first. Click "
                  "a value to list its results.");
    help->setMargin(3);
    makeQuiet(help);
    m_caveat->setObjectName("effectsCaveat");
    m_caveat->setContentsMargins(0, 0, 0, 3);
    m_table->setAccessibleName("Effects of the parameters");
    m_table->setFont(smallFont(font()));
    m_table->setFrameShape(QFrame::NoFrame);
    m_table->setEditTriggers(QAbstractItemView::NoEditTriggers);
    m_table->setSelectionMode(QAbstractItemView::NoSelection);
    m_table->setTabKeyNavigation(false);
    m_table->setShowGrid(false);
    m_table->horizontalHeader()->hide();
    m_table->horizontalHeader()->setDefaultSectionSize(m_table->fontMetrics().horizontalAdvance("untried") + 14);
    m_table->verticalHeader()->setDefaultSectionSize(2 * m_table->fontMetrics().height() + 4);
    setLayout(column({help, m_caveat, m_table}));
    layout()->setSpacing(0);
    setFocusProxy(m_table);
    for (const auto signal : {&QTableWidget::itemClicked, &QTableWidget::itemActivated})
        connect(m_table, signal, this,
                [this](const QTableWidgetItem* item) { emit filterRequested(item->data(Qt::UserRole).toString()); });
}

void EffectsPanel::refresh()
{
    const RunPointer& run = m_selection.run();
    const std::vector<AxisEffect> effects = run ? axisEffects(run->index()) : std::vector<AxisEffect>();
    m_caveat->setText(effects.empty() ? QString() : effectsCaveat(run->index()));
    m_caveat->setVisible(!m_caveat->text().isEmpty());
    m_table->clearContents();
    m_table->setRowCount(static_cast<int>(effects.size()));
    QStringList titles;
    std::size_t columns = 0;
    for (const AxisEffect& effect : effects)
        columns = std::max(columns, shownSteps(effect).size());
    m_table->setColumnCount(static_cast<int>(columns));
    for (const AxisEffect& effect : effects) {
        const auto line = static_cast<int>(titles.size());
        titles << axisTitle(effect.axis) + "\nup to " + ratioText(effect.largest);
        int place = 0;
        for (const AxisEffect::Step& step : shownSteps(effect)) {
            const QString value = toQt(toString(step.value));
            auto* item = new QTableWidgetItem(value + "\n" +
                                              (step.trials == 0     ? "untried"
                                               : step.slowdown == 1 ? "best"
                                                                    : ratioText(step.slowdown)));
            item->setTextAlignment(Qt::AlignCenter);
            item->setData(Qt::UserRole, toQt(effect.axis) + "=" + value);
            item->setToolTip(literalHtml(toQt(effect.axis) + " = " + value + ": the best of " +
                                         countText(step.trials, "configuration", "configurations")));
            if (step.trials > 0) {
                const double part = std::log(step.slowdown) / std::log(std::clamp(effects[0].largest, 1.1, 5.0));
                const QRgb ground = timeColours()[static_cast<std::size_t>(std::min(1.0, part) * 255)];
                item->setBackground(QColor(ground));
                item->setForeground(qGray(ground) > 128 ? Qt::black : Qt::white);
            }
            m_table->setItem(line, place++, item);
        }
    }
    m_table->setVerticalHeaderLabels(titles);
}

} // namespace ndtune
