#include "gui/model/rundocument.h"

#include "engine/base/text.h"
#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"
#include "engine/search/strategies.h"

#include <utility>

namespace ndtune {

RunDocument::RunDocument(RunIndex index, State state, RunOrigin origin)
    : m_index(std::move(index)), m_state(state), m_origin(std::move(origin)),
      m_stage(toQt(info().stages.empty() ? info().kernel : join(info().stages, " + ")))
{
    selectWinner();
}

QString RunDocument::title() const
{
    QStringList parts{m_origin.label, toQt(toString(info().mode)), sizeAndDevice()};
    parts.removeAll(QString());
    return parts.join(" · ");
}

QString RunDocument::sizeAndDevice() const
{
    const QString machine = m_origin.machine.value_or("");
    QStringList parts;
    if (volume(info().rules.gws) > 1)
        parts << extentText(info().rules.gws);
    if (!info().device.name.empty())
        parts << "on " + (machine.isEmpty() ? "" : machine + ": ") + toQt(info().device.name);
    return parts.join(' ');
}

bool RunDocument::hasChoice() const
{
    return m_state == State::Ended && !isInterrupted() &&
           (result()->verdict == Verdict::Faster || result()->verdict == Verdict::NoGain);
}

void RunDocument::add(const std::vector<Measurement>& batch)
{
    m_index.add(batch);
    emit changed();
}

void RunDocument::end(const Result* result)
{
    m_state = State::Ended;
    if (result) {
        m_index.finish(*result);
        selectWinner();
    }
    emit changed();
}

void RunDocument::selectWinner()
{
    if (const auto winner = m_index.winner(); winner && !m_selected)
        m_selected = m_index.trial(*winner).configuration;
}

void RunDocument::select(const Configuration& configuration)
{
    if (std::exchange(m_selected, configuration) != configuration)
        emit changed();
}

void RunDocument::togglePinned(const Configuration& configuration)
{
    if (std::erase(m_pinned, configuration) == 0)
        m_pinned.push_back(configuration);
    emit changed();
}

void RunDocument::chooseBaseline(const std::optional<Configuration>& baseline)
{
    m_index.chooseBaseline(baseline);
    emit changed();
}

} // namespace ndtune
