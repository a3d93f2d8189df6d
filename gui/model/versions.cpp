#include "gui/model/versions.h"

#include "engine/base/text.h"
#include "engine/qt/bufferlabels.h"
#include "engine/qt/qtext.h"
#include "engine/qt/sourcesnapshot.h"
#include "engine/rewrite/linediff.h"

#include <QFileInfo>

#include <string>

namespace ndtune {

namespace {

bool canBeCompared(const RunDocument& run)
{
    return run.info().target.problem && run.state() == RunDocument::State::Ended && !run.isInterrupted() &&
           run.index().winner();
}

} // namespace

Versions::Versions(Jobs& jobs, Tuning& tuning) : m_jobs(jobs), m_tuning(tuning)
{
    connect(&tuning, &Tuning::runFinished, this, &Versions::recordOutput);
    connect(&tuning, &Tuning::runFinished, this, &Versions::compare);
}

RunPointer Versions::earlierVersion(const TargetDocument& target, const RunDocument& run)
{
    RunPointer found;
    for (const RunPointer& each : target.runs()) {
        if (each.get() == &run)
            break;
        if (each->origin().fingerprint != run.origin().fingerprint && canBeCompared(*each) &&
            !each->hasChangedOutput() && each->stage() == run.stage() && each->info().target == run.info().target &&
            each->info().device.name == run.info().device.name && each->origin().machine == run.origin().machine)
            found = each;
    }
    return run.info().target.problem ? found : nullptr;
}

QString Versions::sourceDiff(const RunDocument& earlier, const RunDocument& later)
{
    auto before = sourceTexts(*earlier.info().target.problem);
    auto after = sourceTexts(*later.info().target.problem);
    for (const auto& file : before)
        after.try_emplace(file.first);
    std::string diff;
    for (const auto& [path, text] : after) {
        if (const std::string& old = before[path]; old != text)
            diff += unifiedDiff(QFileInfo(toQt(path)).fileName().toStdString(), old,
                                compareLines(splitLines(old), splitLines(text)));
    }
    return toQt(diff);
}

void Versions::recordOutput(const TargetPointer& target, const RunPointer& run)
{
    if (!canBeCompared(*run))
        return;
    const auto record = [info = run->info(), best = run->result()->best,
                         timeout = m_tuning.options().timeoutSeconds](DeviceContext& context) {
        return recordOutputs(inspectLabelled(context.session, info, best, timeout, context.stop));
    };
    const auto keep = [target, run](std::vector<OutputRecord> output) {
        run->setOutput(std::move(output));
        target->notifyChanged();
    };
    // The verdict stands without the record, so a failure is not worth a message.
    m_jobs.onDevice({"Recording the output of " + target->name()}, record, keep, {}).detach(this);
}

void Versions::compare(const TargetPointer& target, const RunPointer& run)
{
    const RunPointer earlier = canBeCompared(*run) ? earlierVersion(*target, *run) : nullptr;
    if (!earlier)
        return;
    const int version = target->versionOf(*earlier);
    const auto settle = [target, run, version](VersionComparison comparison) {
        comparison.version = version;
        run->setComparison(comparison);
        target->notifyChanged();
    };
    settle({.output = VersionComparison::Output::Pending});
    m_jobs
        .onDevice(
            {QString("Comparing %1 with version %2").arg(target->name()).arg(version)},
            [old = KernelVersion{earlier->info(), earlier->result()->best},
             now = KernelVersion{run->info(), run->result()->best}, timeout = m_tuning.options().timeoutSeconds](
                DeviceContext& context) { return compareVersions(context, old, now, timeout); },
            settle,
            [settle](const Failure& failure) {
                settle({.outputDetail = failure.stopped ? "the comparison was stopped" : failure.message.left(300)});
            })
        .detach(this);
}

} // namespace ndtune
