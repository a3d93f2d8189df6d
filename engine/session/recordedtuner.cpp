#include "engine/session/recordedtuner.h"

#include "engine/base/error.h"
#include "engine/search/recordedspace.h"
#include "engine/session/journalledsearch.h"
#include "engine/session/loading.h"
#include "engine/table/format.h"
#include "engine/table/key.h"
#include "engine/table/table.h"

namespace ndtune {

namespace {

struct Replay {
    std::shared_ptr<const RecordedSpace> recorded;
    RunInfo info;
    const Row* row = nullptr;
};

Replay prepare(const TargetRequest& target, const TuneOptions& options, const Table* table)
{
    if (!target.inputs.empty())
        throw InputError(target.target, 0, "is a recorded space, which takes no input");
    const bool forAcl = table != nullptr && !table->format().holds(Field::Parameters);
    ReplayOptions replayOptions{options.mode, options.aclRelease, !forAcl, {}};
    for (const auto& [name, value] : target.settings)
        replayOptions.pinned[name] = parseValue(value);
    Replay replay{std::make_shared<const RecordedSpace>(readRecordedSpace(target.target)), {}};
    for (const auto& name : replay.recorded->parameterNames) {
        if (forAcl && !replayOptions.pinned.contains(name))
            throw InputError("an ACL table cannot hold the parameter " + name + " of " + target.target +
                             "; use a JSON table");
    }

    RunInfo& info = replay.info = replayInfo(*replay.recorded, replayOptions);
    info.key = tableKey(replay.recorded->name, info.device, options.aclRelease);
    info.target = anchored(target);
    info.budget = options.budget;
    info.seed = options.seed;
    replay.row = table != nullptr ? table->find(info.key, info.device.name) : nullptr;
    if (replay.row != nullptr)
        info.baseline = {replay.row->lws, replay.row->wbsm, forAcl ? info.origin.parameters : replay.row->parameters};
    info.baseline = options.baseline.value_or(info.baseline);
    return replay;
}

} // namespace

Preview previewRecording(const TargetRequest& target, const TuneOptions& options, const Table* table)
{
    return {prepare(target, options, table).info};
}

Run tuneRecording(const TargetRequest& target, const TuneOptions& options, const Table* table, Journal* journal,
                  RunObserver& observer, const std::stop_token& stop)
{
    const auto [recorded, info, row] = prepare(target, options, table);
    if (row != nullptr && !options.retune && !options.baseline)
        return announce(info,
                        {.verdict = Verdict::FromTable,
                         .best = info.baseline,
                         .baseline = info.baseline,
                         .bestMs = row->timeMs,
                         .baselineMs = row->baselineMs},
                        observer);
    return journalledSearch({.info = info, .recorded = true}, *replayExecutor(recorded, options.seed), journal,
                            options.retune, observer, stop);
}

std::unique_ptr<Executor> recordingExecutor(const RunInfo& info, std::uint64_t seed)
{
    return replayExecutor(std::make_shared<const RecordedSpace>(readRecordedSpace(info.target.target)), seed);
}

} // namespace ndtune
