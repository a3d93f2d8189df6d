#include "gui/model/sizesweep.h"

#include "engine/qt/qtext.h"

#include <QRegularExpression>

#include <algorithm>
#include <utility>

namespace ndtune {

SizeSweep::SizeSweep(Jobs& jobs, Messages& messages, Selection& selection, Tuning& tuning)
    : m_jobs(jobs), m_messages(messages), m_selection(selection), m_tuning(tuning)
{
    connect(&tuning, &Tuning::runFinished, this, [this](const TargetPointer& target, const RunPointer& run) {
        if (m_wanted == 0 || target != m_target || run->stage() != m_stage || !run->hasChoice())
            return;
        m_runs.push_back(run);
    });
    connect(&tuning, &Tuning::stopped, this, [this] { m_wanted = 0; });
    connect(&jobs, &Jobs::activityChanged, this, [this] {
        if (m_wanted > 0 && !m_tuning.isQueued(*m_target))
            timeWinners();
        emit changed();
    });
}

bool SizeSweep::isShown() const
{
    return m_target && m_target == m_selection.target() && m_stage == m_selection.stage();
}

bool SizeSweep::isRunning() const
{
    return isShown() && (m_wanted > 0 || m_job.isPending());
}

const SweepTimes* SizeSweep::times() const
{
    return m_selection.target() && !isRunning() ? m_selection.target()->sweep(m_selection.stage()) : nullptr;
}

void SizeSweep::start(const std::map<std::string, QString>& lists)
{
    std::map<std::string, QStringList> values;
    qsizetype count = 0;
    for (const auto& [name, list] : lists) {
        values[name] = list.split(QRegularExpression("[,;\\s]+"), Qt::SkipEmptyParts);
        count = std::max(count, values[name].size());
    }
    if (count < 2 || count > maxSizes)
        return m_messages.warn(QString("Give from 2 to %1 values for a size, with commas between them.").arg(maxSizes));
    for (const auto& [name, list] : values) {
        if (list.size() > 1 && list.size() != count)
            return m_messages.warn(QString("%1 has %2 values, and another size has %3. Give each as many, or only one.")
                                       .arg(toQt(name))
                                       .arg(list.size())
                                       .arg(count));
    }
    const auto queue = [this, values, count, target = m_selection.target(), stage = m_selection.stage()] {
        m_target = target;
        m_stage = stage;
        m_runs.clear();
        m_lists.clear();
        for (const auto& [name, list] : values)
            m_lists[name] = list.join(", ").toStdString();
        m_job = {};
        m_wanted = static_cast<std::size_t>(count);
        for (qsizetype place = 0; place < count; ++place) {
            SearchOrder order{.stages = {stage}};
            for (const auto& [name, list] : values) {
                if (!list.isEmpty())
                    order.settings[name] = list.value(place, list.first()).toStdString();
            }
            m_tuning.tune(target, order);
        }
    };
    m_tuning.commitEdits([target = m_selection.target(), queue] { target->whenLoaded(queue); });
}

void SizeSweep::timeWinners()
{
    if (const std::size_t wanted = std::exchange(m_wanted, 0); m_runs.size() < wanted)
        m_messages.warn(QString("Only %1 of the %2 sizes gave a result. The list of work and the log have the others.")
                            .arg(m_runs.size())
                            .arg(wanted));
    if (m_runs.size() < 2)
        return;
    std::vector<Run> runs;
    for (const RunPointer& run : m_runs)
        runs.push_back(run->index().run());
    m_job = m_jobs.onDevice(
        {"Timing the winners at every size"},
        [runs, timeout = m_tuning.options().timeoutSeconds](DeviceContext& context) {
            return timeSweep(context, runs, timeout);
        },
        [this](SweepTimes times) {
            times.stage = m_stage;
            times.fingerprint = m_runs.front()->origin().fingerprint;
            times.lists = m_lists;
            m_target->addSweep(std::move(times));
            emit finished();
        },
        m_messages.reporter("The sizes were not compared"));
}

} // namespace ndtune
