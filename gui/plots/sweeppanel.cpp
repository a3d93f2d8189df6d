#include "gui/plots/sweeppanel.h"

#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"
#include "gui/widgets/look.h"

#include <QAbstractItemView>
#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QLayoutItem>
#include <QLineEdit>
#include <QPalette>
#include <QPushButton>
#include <QTableWidget>
#include <QTableWidgetItem>

#include <algorithm>
#include <cmath>
#include <utility>

namespace ndtune {

namespace {

bool isSizeSetting(const TargetSummary::Setting& setting)
{
    return setting.kind == TargetSummary::Setting::Kind::Size;
}

} // namespace

SweepPanel::SweepPanel(Selection& selection, SizeSweep& sweep)
    : Panel(selection), m_sweep(sweep), m_fields(row({})), m_start(new QPushButton(namedIcon("tune"), "Sweep")),
      m_conclusion(plainLabel({}, true)), m_table(new QTableWidget)
{
    m_start->setObjectName("sweep");
    m_conclusion->setObjectName("sweepConclusion");
    m_conclusion->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_table->setAccessibleName("Times at each size");
    m_table->setEditTriggers(QAbstractItemView::NoEditTriggers);
    m_table->setTabKeyNavigation(false);
    m_table->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    m_table->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
    QBoxLayout* top = row({m_start});
    top->insertLayout(0, m_fields, 1);
    QBoxLayout* layout = column({m_conclusion, m_table, nullptr}, 4);
    layout->insertLayout(0, top);
    layout->setStretch(2, 100);
    setLayout(layout);
    setFocusProxy(m_start);
    connect(m_start, &QPushButton::clicked, this, &SweepPanel::start);
    connect(&sweep, &SizeSweep::changed, this, &Panel::invalidate);
}

bool SweepPanel::hasSizes(const TargetDocument& target)
{
    return target.isEditable() && std::ranges::any_of(target.summary()->settings, isSizeSetting);
}

void SweepPanel::buildFields(const TargetDocument& target)
{
    m_lists.clear();
    while (const QLayoutItem* old = m_fields->takeAt(0)) {
        delete old->widget();
        delete old;
    }
    for (const auto& setting : target.summary()->settings) {
        if (!isSizeSetting(setting))
            continue;
        // Small ones, such as a radius, are rarely what is meant by a problem's size.
        const auto value = static_cast<qint64>(toNumber(setting.value).value_or(0));
        auto* list = new QLineEdit(
            value >= 64 && value % 4 == 0 ? QString("%1, %2, %3").arg(value / 4).arg(value / 2).arg(value) : QString());
        if (const SweepTimes* last = m_sweep.times(); last && last->lists.contains(setting.name))
            list->setText(toQt(last->lists.at(setting.name)));
        list->setPlaceholderText(toQt(toString(setting.value)));
        list->setAccessibleName("Values of " + toQt(setting.name));
        list->setMinimumWidth(30);
        connect(list, &QLineEdit::returnPressed, m_start, &QPushButton::click);
        m_fields->addWidget(plainLabel(toQt(setting.name)));
        m_fields->addWidget(list, list->text().isEmpty() ? 1 : 3);
        m_lists[setting.name] = list;
    }
}

void SweepPanel::start()
{
    std::map<std::string, QString> lists;
    for (const auto& [name, list] : m_lists)
        lists[name] = list->text();
    m_sweep.start(lists);
}

void SweepPanel::showTimes(const SweepTimes& times)
{
    const Accents colours = accents(palette());
    QStringList names;
    for (const Configuration& candidate : times.candidates)
        names << configurationText(candidate);
    m_table->setRowCount(static_cast<int>(names.size()));
    m_table->setColumnCount(static_cast<int>(times.sizes.size()));
    m_table->setVerticalHeaderLabels(names);
    m_table->setHorizontalHeaderLabels(times.sizes);
    for (std::size_t size = 0; size < times.ms.size(); ++size) {
        for (std::size_t candidate = 0; candidate < times.candidates.size(); ++candidate) {
            const double loss = times.loss(size, candidate);
            auto* item = new QTableWidgetItem(std::isinf(loss) ? "does not run"
                                                               : timeText(times.ms[size][candidate]) +
                                                                     (loss > 0 ? "  +" + percentText(loss) : "  best"));
            item->setTextAlignment(Qt::AlignCenter);
            item->setBackground(blend(palette().color(QPalette::Base),
                                      loss <= SweepTimes::tolerance ? colours.good : colours.bad,
                                      loss <= SweepTimes::tolerance ? 0.22 : std::min(0.3, loss / 2)));
            m_table->setItem(static_cast<int>(candidate), static_cast<int>(size), item);
        }
    }
}

void SweepPanel::refresh()
{
    const TargetPointer& target = m_selection.target();
    if (!target || !hasSizes(*target))
        return;
    QString shape = target->source();
    for (const auto& setting : target->summary()->settings)
        shape += toQt(" " + setting.name);
    if (std::exchange(m_builtFor, shape) != shape)
        buildFields(*target);
    const SweepTimes* times = m_sweep.times();
    m_start->setEnabled(!m_sweep.isRunning());
    m_conclusion->setText(
        times ? times->conclusion() + (m_selection.run() && toQt(m_selection.run()->info().device.name) == times->device
                                           ? ""
                                           : " Measured on " + times->device + ".")
        : m_sweep.isRunning()
            ? "Tuning each size, and then timing every winner at all of them…"
            : "Does one local size serve every problem size? List the sizes that you use; the lists advance together.");
    scaleFont(m_conclusion, 1, times != nullptr);
    m_table->setVisible(times != nullptr);
    if (times)
        showTimes(*times);
}

} // namespace ndtune
