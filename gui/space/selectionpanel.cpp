#include "gui/space/selectionpanel.h"

#include "engine/base/error.h"
#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"
#include "gui/widgets/factlist.h"
#include "gui/widgets/look.h"

#include <QBoxLayout>
#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QWidget>

#include <algorithm>
#include <optional>

namespace ndtune {
namespace {

FactList::Facts factsOf(const RunDocument& run, const Configuration& configuration)
{
    const RunIndex& index = run.index();
    const RunInfo& info = run.info();
    FactList::Facts facts;
    const auto place = index.run().find(configuration);
    if (!place) {
        const QString why = whyExcluded(info, configuration);
        facts.emplace_back("Status", why.isEmpty() ? "not tried" : "excluded: " + why);
    } else if (!index.works(*place)) {
        facts.emplace_back("Status", statusText(index.trial(*place).status));
        facts.emplace_back("Reason", toQt(index.trial(*place).detail).left(400));
    } else {
        const TrialTimes& times = index.times(*place);
        const double baselineMs = index.workingMs(index.baseline());
        const QString role = place == index.winner() ? (run.hasChoice() ? "winner" : "best so far")
                             : index.isTie(*place)   ? "ties with the winner"
                                                     : "";
        facts = {{"Role", configuration != index.baseline() ? role
                          : role.isEmpty()                  ? "baseline"
                                                            : role + ", baseline"},
                 {"Median", timeText(times.median)},
                 {"Rate", rateText(info.metric, times.median)},
                 {"Speed-up", baselineMs > 0 ? ratioText(baselineMs / times.median) : ""},
                 {"Range", times.count > 1 ? timeText(times.min) + " – " + timeText(times.max) : ""},
                 {"Samples", countText(times.count) +
                                 (times.count > 2 ? QString(", noise %1%").arg(times.noise * 100, 0, 'f', 1) : "")},
                 {"Output", index.trial(*place).verified ? "verified" : "not checked"}};
    }

    // The shape of the launch is most often the reason for its time.
    const Size3& lws = configuration.lws;
    if (const std::uint64_t items = volume(lws); items > 0 && items < 1 << 24) {
        facts.emplace_back("Group", countText(items, "work-item", "work-items"));
        if (const std::uint64_t lanes = info.kernelInfo.preferredMultiple; lanes > 1) {
            const std::uint64_t waves = (items + lanes - 1) / lanes;
            facts.emplace_back("Lanes",
                               QString("%1% of %2 × %3 used").arg(100 * items / (waves * lanes)).arg(waves).arg(lanes));
        }
        if (volume(info.rules.gws) > 1 && configuration.parameters == info.baseline.parameters) {
            const std::uint64_t groups = volume(paddedSize(info.rules.gws, lws)) / items;
            const std::uint64_t units = info.device.computeUnits;
            facts.emplace_back("Groups", countText(groups));
            facts.emplace_back("Per unit",
                               units ? QString::number(static_cast<double>(groups) / static_cast<double>(units), 'f',
                                                       groups < 100 * units ? 1 : 0) +
                                           " groups"
                                     : "");
        }
    }
    return facts;
}

} // namespace

SelectionPanel::SelectionPanel(Selection& selection, Measuring& measuring, ResultRows& rows)
    : Panel(selection), m_measuring(measuring), m_rows(rows), m_typed(new QLineEdit), m_title(plainLabel({}, true)),
      m_facts(new FactList), m_measure(new QPushButton("Measure")), m_baseline(new QPushButton("Baseline")),
      m_pin(new QPushButton("Pin")), m_add(new QPushButton("Add to table"))
{
    m_typed->setPlaceholderText("Try a size, such as 32,4");
    m_typed->setToolTip("A local size and parameters to measure now: 32,4 or 16x16 TILE=2 (Ctrl+L)");
    m_typed->setAccessibleName("Try a size");
    setFocusProxy(m_typed);
    scaleFont(m_title, 1.15, true);
    m_measure->setToolTip("Take fresh samples now, in turns with the baseline");
    m_baseline->setToolTip("Hold the others against this candidate, here and in the next search");
    m_pin->setToolTip("Keep this candidate in the Samples plot");
    m_add->setToolTip("Put this candidate into the tuning table, although it may not be the winner");
    m_baseline->setCheckable(true);
    m_pin->setCheckable(true);

    auto* buttons = new QGridLayout;
    buttons->setSpacing(4);
    int place = 0;
    for (QPushButton* button : {m_measure, m_pin, m_baseline, m_add}) {
        buttons->addWidget(button, place / 2, place % 2);
        ++place;
    }
    auto* content = new QWidget;
    QBoxLayout* layout = column({m_typed, m_title, m_facts, nullptr}, 6);
    layout->insertLayout(3, buttons);
    content->setLayout(layout);
    setLayout(column({scrolling(content)}));

    connect(m_typed, &QLineEdit::returnPressed, this, &SelectionPanel::tryTyped);
    const auto onSelected = [this](QPushButton* button, auto act) {
        connect(button, &QPushButton::clicked, this, [this, act](bool checked) {
            if (const auto selected = m_selection.configuration())
                act(*selected, checked);
        });
    };
    onSelected(m_measure, [this](const Configuration& selected, bool) { m_measuring.measure({selected}); });
    onSelected(m_pin, [this](const Configuration& selected, bool) { m_selection.run()->togglePinned(selected); });
    onSelected(m_add, [this](const Configuration&, bool) { m_rows.addSelected(); });
    onSelected(m_baseline, [this](const Configuration& selected, bool checked) {
        m_measuring.chooseBaseline(checked ? std::optional(selected) : std::nullopt);
    });
}

void SelectionPanel::tryTyped()
{
    m_measuring.measureTyped(m_typed->text());
}

void SelectionPanel::refresh()
{
    const RunPointer& run = m_selection.run();
    const auto selected = m_selection.configuration();
    m_typed->setEnabled(run != nullptr);
    m_title->setText(selected ? configurationText(*selected) : "Nothing selected");
    m_title->setEnabled(selected.has_value());
    m_facts->setFacts(selected ? factsOf(*run, *selected) : FactList::Facts());
    if (const auto leader = run && !selected ? run->index().winner() : std::nullopt) {
        m_title->setText(configurationText(run->index().trial(*leader).configuration));
        m_facts->setFacts(factsOf(*run, run->index().trial(*leader).configuration));
    }
    const auto place = selected ? run->index().run().find(*selected) : std::nullopt;
    const bool works = place && run->index().works(*place);
    m_measure->setEnabled(selected && m_measuring.isPossible());
    m_pin->setEnabled(place.has_value());
    m_pin->setChecked(selected && std::ranges::count(run->pinned(), *selected));
    m_baseline->setEnabled(works);
    m_baseline->setChecked(selected && *selected == run->index().baseline());
    m_add->setEnabled(works && run->state() == RunDocument::State::Ended && !m_selection.target()->isStale(*run));
}

} // namespace ndtune
