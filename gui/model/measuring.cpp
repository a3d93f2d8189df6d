#include "gui/model/measuring.h"

#include "engine/base/error.h"
#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"

#include <algorithm>
#include <memory>

namespace ndtune {

QString Measuring::obstacle() const
{
    const RunPointer& run = m_selection.run();
    const TargetPointer& target = m_selection.target();
    if (!run)
        return "The kernel is not ready.";
    if (!target->summary())
        return "The problem of this run is not at hand.";
    if (run->state() == RunDocument::State::Running)
        return "The search has to end first.";
    if (target->isStale(*run))
        return "The source has changed since this run.";
    if (target->isFromElsewhere(*run))
        return "This run was made on " + machineText(*run->origin().machine) + ". Choose that under Device first.";
    if (target->isProblem() && m_devices.chosen() && m_devices.chosen()->name != run->info().device.name)
        return "This run was made on " + toQt(run->info().device.name) + ". Choose that under Device first.";
    return {};
}

void Measuring::measure(const std::vector<Configuration>& configurations)
{
    if (!isPossible() || configurations.empty())
        return;
    const TargetPointer target = m_selection.target();
    RunPointer run = m_selection.run();
    if (run->state() == RunDocument::State::Planned) {
        // The plan stays a plan: what is measured by hand makes a run of its own.
        const auto selected = run->selected();
        run = std::make_shared<RunDocument>(run->index(), RunDocument::State::Ended, target->nextOrigin("by hand"));
        if (selected)
            run->select(*selected);
        target->addRun(run);
    }
    // With the baseline in the same rounds, a new time has something of the same moment to be held against.
    std::vector<Configuration> batch = configurations;
    if (std::ranges::count(batch, run->index().baseline()) == 0)
        batch.push_back(run->index().baseline());
    const unsigned samples = batch.size() > 50 ? 3 : 9;
    DeviceJob job{"Measuring " + countText(configurations.size(), "candidate", "candidates"), target->isProblem()};
    job.listener.measured = [run](const std::vector<Measurement>& measured) { run->add(measured); };
    const auto keep = [run, target] {
        // Replayed times are no loss.
        if (target->isProblem())
            target->keepCopyOf(run);
        else
            target->notifyChanged();
    };
    m_jobs
        .onDevice(
            job,
            [info = run->info(), batch, samples, timeout = timeoutSeconds()](DeviceContext& context) {
                context.session.measure(info, batch, samples, timeout, context.stop);
            },
            keep,
            [this, target, keep](const Failure& failure) {
                keep();
                m_messages.report("Cannot measure", failure, target.get());
            })
        .detach(this);
}

void Measuring::measureTyped(const QString& text)
{
    const RunPointer& run = m_selection.run();
    if (!run || text.trimmed().isEmpty())
        return;
    try {
        const Configuration typed = parseConfiguration(text, run->selected().value_or(run->index().baseline()));
        run->select(typed);
        if (!isPossible())
            m_messages.note("It is not measured. " + obstacle());
        measure({typed});
    } catch (const InputError& error) {
        m_messages.warn(toQt(error.what()));
    }
}

void Measuring::chooseBaseline(const std::optional<Configuration>& baseline)
{
    const RunPointer run = m_selection.run();
    run->chooseBaseline(baseline);
    if (baseline && !run->index().run().find(*baseline))
        measure({*baseline});
}

} // namespace ndtune
