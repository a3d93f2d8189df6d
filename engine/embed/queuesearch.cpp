#include "engine/embed/queuesearch.h"

#include "engine/base/format.h"
#include "engine/search/search.h"
#include "engine/space/localsizes.h"

#include <algorithm>

namespace ndtune::embed {

namespace {

class Logger : public RunObserver {
public:
    explicit Logger(const Tuner::Options& options) : m_options(options) {}

    void noted(Severity severity, const std::string& line) override
    {
        if (m_options.log)
            m_options.log(severity == Severity::Warning ? "warning: " + line : line);
    }

private:
    const Tuner::Options& m_options;
};

} // namespace

Row searchOnQueue(const QueueSearch& request, cl_command_queue queue, const Tuner::Callback& callback)
{
    const Tuner::Options& options = request.options;
    Logger logger(options);
    QueueExecutor executor(queue, request.device, callback);
    const auto probe = executor.probe(request.hint);
    if (!probe.namesOutputs)
        logger.noted(Severity::Warning, request.key + " names no outputs, so nothing is restored or checked");

    RunInfo info{.key = request.key,
                 .device = request.device,
                 .kernelInfo = probe.kernel,
                 .rules = probe.rules,
                 .mode = searchStrategies()[static_cast<std::size_t>(options.mode)].mode,
                 .seed = 1};
    if (options.maxLaunches > 0)
        info.budget.maxLaunches = options.maxLaunches;
    if (options.maxSeconds > 0)
        info.budget.maxSeconds = options.maxSeconds;
    info.origin.lws = volume(probe.kernel.requiredSize) > 0 ? probe.kernel.requiredSize : toSize3(request.hint);
    info.baseline = info.origin;
    auto sizes =
        listLocalSizes(probe.rules, {info.mode, request.release, options.tuneWbsm && request.device.batchSizeModifier});
    // Past its local memory a kernel can give the right output by luck, or take the application down. NVIDIA's driver
    // reports one byte for none.
    if (probe.kernel.localMemoryBytes > 1 && request.hint[0] != 0 && !probe.asksForSize &&
        volume(probe.kernel.requiredSize) == 0) {
        std::erase_if(sizes.legal, [&](const Configuration& each) {
            return !std::ranges::equal(each.lws, request.hint, std::less_equal());
        });
        logger.noted(Severity::Note, formatText("{} uses local memory, so no size beyond its hint {} is tried",
                                                request.key, toString(info.origin.lws)));
    }
    info.space = std::make_shared<const Space>(Space::of(sizes.legal));
    info.exclusions = std::move(sizes.excluded);

    const Run run = search({std::move(info)}, executor, logger, {});
    const Result& result = *run.result;
    if (result.verdict == Verdict::Failed)
        throw Error(result.failure);
    // The hint gets a row all the same, since an application relies on one search for each key.
    const bool isConclusive = result.verdict != Verdict::Inconclusive;
    const auto gain = result.verdict == Verdict::Faster ? formatText("{:.2f}x the baseline's speed", result.speedup)
                      : isConclusive                    ? "no measurable gain"
                                                        : "inconclusive";
    logger.noted(Severity::Note,
                 formatText("{}: {}, {}, after {} launches", request.key, toString(result.best), gain, run.launches()));
    if (!isConclusive)
        logger.noted(Severity::Warning, formatText("{}: {}", request.key, result.advice));
    return {.key = request.key,
            .lws = result.best.lws,
            .wbsm = result.best.wbsm,
            .gws = probe.rules.gws,
            .device = request.device.name,
            .driver = request.device.driver,
            .timeMs = result.bestMs,
            .baselineMs = result.baselineMs,
            .verified = executor.hasCompared()};
}

Size3 heuristicSize(const DeviceInfo& device, const KernelInfo& kernel, const Size3& gws)
{
    if (volume(kernel.requiredSize) > 0)
        return kernel.requiredSize;
    // Enough work-items to hide latency and few enough to spare registers, in rows long enough to coalesce.
    constexpr std::uint64_t groupSize = 128;
    const std::uint64_t lanes = std::max<std::uint64_t>(kernel.preferredMultiple, 1);
    const std::uint64_t rowLength = gws[1] * gws[2] > 1 ? std::max<std::uint64_t>(lanes, 32) : groupSize;
    const LaunchRules rules = launchRules(device, kernel, gws);
    Size3 best = driverChoice;
    for (std::uint64_t x = 1; x <= std::min({gws[0], rowLength, groupSize}); ++x) {
        for (std::uint64_t y = 1; gws[0] % x == 0 && y <= std::min(gws[1], groupSize / x); ++y) {
            for (std::uint64_t z = 1; gws[1] % y == 0 && z <= std::min(gws[2], groupSize / x / y); ++z) {
                if (x * y * z % lanes == 0 && x * y * z >= volume(best) && !whyIllegal(rules, {x, y, z}))
                    best = {x, y, z};
            }
        }
    }
    return best;
}

} // namespace ndtune::embed
