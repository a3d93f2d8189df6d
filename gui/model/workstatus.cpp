#include "gui/model/workstatus.h"

#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"
#include "engine/table/key.h"
#include "engine/table/stale.h"

#include <algorithm>

namespace ndtune {

WorkStatus WorkStatuses::of(const TargetDocument& target, const RunDocument& run)
{
    using enum WorkStatus::Kind;
    if (run.state() == RunDocument::State::Running)
        return {Busy, "tuning", "Being tuned now"};
    if (target.isStale(run))
        return {Stale, "stale", "The source has changed since it was tuned"};
    if (run.isInterrupted())
        return {Partial, "partial", "Measured in part"};
    if (run.hasChangedOutput())
        return {Failed, "differs", "Its output differs from the version before"};
    const Result& result = *run.result();
    if (result.verdict == Verdict::Failed)
        return {Failed, "failed", toQt(result.failure).left(300)};
    if (result.verdict == Verdict::Inconclusive)
        return {Partial, "unclear", toQt(result.advice).left(300)};
    if (result.verdict == Verdict::Faster)
        return {Faster, ratioText(result.speedup), "The confirmed speed-up"};
    return {NoGain, "no gain", "Nothing was measurably faster than the baseline"};
}

WorkStatus WorkStatuses::of(const TargetDocument& target, const QString& stage) const
{
    using enum WorkStatus::Kind;
    if (const RunPointer run = target.latest(stage))
        return of(target, *run);
    const auto& device = devices.chosen();
    if (!target.isProblem() || !device)
        return {Untuned, "", "Not tuned"};
    for (const auto& described : target.summary()->stages) {
        if (toQt(described.name) != stage)
            continue;
        const Row* row =
            tables.table()->find(tableKey(described.configId, *device, tuning.options().aclRelease), device->name);
        if (!row)
            break;
        // The summary's hash is of the baseline's parameters.
        if (row->parameters.empty() && whyStale(*row, {described.sourceHash, described.argumentsHash}))
            return {Stale, "stale", "The source has changed since the table's row was measured"};
        const bool gains = row->timeMs > 0 && row->baselineMs > row->timeMs;
        return {InTable, gains ? ratioText(row->baselineMs / row->timeMs) : "in table",
                "The table has a row for it: " + toQt(toString(row->lws))};
    }
    return {Untuned, "", "Not tuned"};
}

WorkStatus WorkStatuses::of(const TargetDocument& target) const
{
    using enum WorkStatus::Kind;
    if (tuning.isQueued(target)) {
        const bool live = std::ranges::count(target.runs(), RunDocument::State::Running, &RunDocument::state) > 0;
        return {Busy, live ? "tuning" : "queued", live ? "Being tuned now" : "Waiting for the device"};
    }
    if (!target.failure().isEmpty())
        return {Failed, "error", target.failure().left(300)};
    const QStringList stages = target.stages();
    if (stages.size() <= 1)
        return of(target, stages.value(0));
    double before = 0;
    double after = 0;
    int tuned = 0;
    int measured = 0;
    for (const QString& stage : stages) {
        const WorkStatus status = of(target, stage);
        if (status.kind == Stale || status.kind == Failed)
            return status;
        tuned += status.kind != Untuned;
        if (const RunPointer run = target.latest(stage); run && run->hasChoice()) {
            ++measured;
            before += run->result()->baselineMs;
            after += run->result()->bestMs;
        }
    }
    if (measured == stages.size() && after < before && target.kind() == TargetDocument::Kind::Target)
        return {Faster, ratioText(before / after), "The stages' timed launches together"};
    return {Untuned, tuned ? QString("%1/%2").arg(tuned).arg(stages.size()) : "",
            QString("%1 of %2 stages tuned").arg(tuned).arg(stages.size())};
}

} // namespace ndtune
