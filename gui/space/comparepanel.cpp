#include "gui/space/comparepanel.h"

#include "engine/qt/wording.h"
#include "gui/widgets/look.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QPalette>
#include <QWidget>

#include <algorithm>

namespace ndtune {

QString winnerCost(const RunIndex& from, const RunIndex& in)
{
    const auto winner = from.winner();
    const auto local = in.winner();
    if (!winner || !local)
        return "is not known yet";
    const Configuration& configuration = from.trial(*winner).configuration;
    const QString name = configurationText(configuration) + " ";
    const auto place = in.run().find(configuration);
    if (!place)
        return name + (whyExcluded(in.info(), configuration).isEmpty() ? "was not tried" : "is illegal");
    if (!in.works(*place))
        return name + "fails (" + statusText(in.trial(*place).status) + ")";
    if (place == local)
        return name + "also wins";
    return name + "takes " + ratioText(in.workingMs(*place) / in.workingMs(*local)) + " the winner's time";
}

ComparePanel::ComparePanel(Selection& selection, OpenWork& work)
    : Panel(selection), m_work(work), m_choice(new QComboBox), m_summary(plainLabel({}, true))
{
    m_choice->setAccessibleName("Run to compare with");
    m_choice->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_choice->setMinimumContentsLength(8);
    m_summary->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* content = new QWidget;
    content->setLayout(column({m_choice, m_summary, nullptr}, 6));
    setLayout(column({scrolling(content)}));
    connect(m_choice, &QComboBox::activated, this,
            [this](int place) { m_selection.compareWith(m_runs[static_cast<std::size_t>(place)]); });
    connect(&work, &OpenWork::listChanged, this, &Panel::invalidate);
}

void ComparePanel::refresh()
{
    const RunPointer& run = m_selection.run();
    const RunPointer& other = m_selection.otherRun();
    std::vector<RunPointer> runs{nullptr};
    QStringList names{"No comparison"};
    for (const TargetPointer& target : m_work.targets()) {
        for (const RunPointer& each : target->runs()) {
            if (each == run)
                continue;
            runs.push_back(each);
            names << target->name() + (target->stages().size() > 1 ? " / " + each->stage() : "") + " · " +
                         each->title();
        }
    }
    if (runs != m_runs) {
        m_runs = runs;
        m_choice->clear();
        m_choice->addItems(names);
        fitPopup(m_choice);
    }
    m_choice->setCurrentIndex(static_cast<int>(std::ranges::find(m_runs, other) - m_runs.begin()));
    m_choice->setEnabled(run && m_runs.size() > 1);
    m_summary->setForegroundRole(run && other ? QPalette::WindowText : QPalette::PlaceholderText);
    if (!run || !other) {
        m_summary->setText("Overlay a second run: another device, another size, or the source before an edit.");
        return;
    }
    const auto describe = [](const char* title, const RunDocument& from, const RunDocument& in, const char* where) {
        const auto winner = from.index().winner();
        return title + from.sizeAndDevice() + (winner ? ", best " + timeText(from.index().workingMs(*winner)) : "") +
               ". In " + where + " run, its winner " + winnerCost(from.index(), in.index()) + ".";
    };
    m_summary->setText(describe("This run: ", *run, *other, "the other") + "\n" +
                       describe("The other run: ", *other, *run, "this"));
}

} // namespace ndtune
