#include "gui/model/selection.h"

#include <algorithm>
#include <array>

namespace ndtune {

Selection::Selection(OpenWork& work, Messages& messages) : m_messages(messages)
{
    connect(&work, &OpenWork::opened, this, [this](const TargetPointer& target) { show(target); });
    connect(&work, &OpenWork::pictureOpened, this, &Selection::usePicture);
    connect(&work, &OpenWork::closed, this, [this, &work](const TargetPointer& target) {
        std::erase_if(m_marked, [&](const Marked& marked) { return marked.target == target; });
        if (std::ranges::count(target->runs(), m_other))
            compareWith(nullptr);
        if (target == m_target)
            show(work.targets().empty() ? nullptr : work.targets().back());
    });
}

void Selection::usePicture(const QString& path)
{
    if (m_target && m_target->isEditable() && !m_target->pictureBuffer().empty())
        m_target->changeInput(m_target->pictureBuffer(), path);
    else
        m_messages.warn("Choose a kernel that takes a picture first, such as sobel3x3.");
}

void Selection::show(const TargetPointer& target, const QString& stage)
{
    const bool another = target != m_target;
    if (another && m_target) {
        m_target->disconnect(this);
        m_messages.withdraw(m_target.get());
    }
    // A comparison is of two particular runs, and would mislead over any other kernel's.
    if (another || stage != m_stage)
        setRuns(m_run, nullptr);
    m_target = target;
    m_stage = stage;
    pickRun();
    if (!another)
        return;
    if (m_target) {
        const TargetDocument* shown = m_target.get();
        m_target->watchFiles();
        connect(shown, &TargetDocument::changed, this, &Selection::changed);
        connect(shown, &TargetDocument::runAdded, this, &Selection::showRun);
        connect(shown, &TargetDocument::runRemoved, this, [this](const RunPointer& run) {
            setRuns(m_run, run == m_other ? nullptr : m_other);
            if (run == m_run)
                pickRun();
        });
        connect(shown, &TargetDocument::plansDropped, this, [this] {
            if (!m_run || m_run->state() != RunDocument::State::Running)
                pickRun();
        });
        // The plan names the device, and so tells whether a finished run is of the present one.
        connect(shown, &TargetDocument::planned, this, [this] {
            if (!m_run || (!m_runWasChosen && m_run != m_target->latest(m_stage)))
                pickRun();
        });
    }
    if (m_target && !m_target->failure().isEmpty())
        m_messages.setDiagnosis(m_target->failure(), m_target.get());
    emit targetSwitched();
}

void Selection::pickRun()
{
    RunPointer run;
    if (m_target) {
        if (const QStringList stages = m_target->stages(); !stages.contains(m_stage))
            m_stage = stages.value(0);
        run = m_target->latest(m_stage);
        if (!run)
            run = m_target->plan(m_stage);
    }
    showRun(run);
    m_runWasChosen = run && run->state() == RunDocument::State::Running;
}

void Selection::showRun(const RunPointer& run)
{
    m_runWasChosen = true;
    const bool sameStage = !run || run->stage() == std::exchange(m_stage, run->stage());
    setRuns(run, sameStage ? m_other : nullptr);
    emit currentChanged();
    emit changed();
}

void Selection::compareWith(const RunPointer& other)
{
    setRuns(m_run, other);
    emit currentChanged();
    emit changed();
}

void Selection::setRuns(const RunPointer& run, const RunPointer& other)
{
    const std::array<RunPointer, 2> next{run, other == run ? nullptr : other};
    for (const RunPointer& old : {m_run, m_other}) {
        if (old)
            old->disconnect(this);
    }
    m_run = next[0];
    m_other = next[1];
    for (const RunPointer& each : next) {
        if (each)
            connect(each.get(), &RunDocument::changed, this, &Selection::changed);
    }
}

void Selection::select(const Configuration& configuration)
{
    if (m_run)
        m_run->select(configuration);
}

void Selection::mark(std::vector<Marked> marked)
{
    m_marked = std::move(marked);
    emit changed();
}

std::vector<Selection::Marked> Selection::marked() const
{
    if (!m_target)
        return {};
    return std::ranges::count(m_marked, m_target, &Marked::target) ? m_marked : std::vector<Marked>{{m_target, {}}};
}

std::vector<RunPointer> Selection::shownRuns() const
{
    std::vector<RunPointer> runs;
    for (const QString& stage : m_target ? m_target->stages() : QStringList()) {
        const RunPointer run = stage == m_stage ? m_run : m_target->latest(stage);
        if (run && run->state() != RunDocument::State::Planned)
            runs.push_back(run);
    }
    return runs;
}

std::vector<std::pair<TargetPointer, RunPointer>> Selection::markedRuns() const
{
    std::vector<std::pair<TargetPointer, RunPointer>> runs;
    for (const auto& [target, stages] : marked()) {
        for (const QString& stage : stages.isEmpty() ? target->stages() : stages) {
            const RunPointer run = target == m_target && stage == m_stage ? m_run : target->latest(stage);
            if (run && run->state() != RunDocument::State::Planned)
                runs.emplace_back(target, run);
        }
    }
    return runs;
}

} // namespace ndtune
