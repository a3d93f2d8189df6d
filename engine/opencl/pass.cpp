#include "engine/opencl/pass.h"

#include "engine/base/text.h"

#include <algorithm>

namespace ndtune {

namespace {

void runOrFallBack(Pipeline& pipeline, std::size_t index, Choice& choice, StageReport& report)
{
    Stage* stage = pipeline.stage(index);
    if (stage == nullptr)
        return;
    std::string fallback = report.fallback;
    const auto run = [&] {
        Stage::Timing timing = stage->run(choice.lws[index], choice.wbsm[index], true);
        timing.report.ms = timing.whyUntimed.empty() ? timing.report.ms : 0;
        return timing.report;
    };
    try {
        report = translating(run);
    } catch (const Error& error) {
        if (choice.lws[index] == pipeline.ownSizes().lws[index] && choice.wbsm[index] == 0)
            throw;
        fallback = error.what();
        choice.lws[index] = pipeline.ownSizes().lws[index];
        choice.wbsm[index] = 0;
        report = run();
    }
    report.fallback = fallback;
}

} // namespace

PassReport runPass(const Problem& problem, Pipeline& pipeline, Choice choice, const std::vector<std::string>& buffers,
                   unsigned repeats)
{
    PassReport report{.stages = std::vector<StageReport>(problem.stages.size())};
    std::vector<std::vector<double>> times(problem.stages.size());
    for (unsigned repeat = 0; repeat < std::max(repeats, 1U); ++repeat) {
        pipeline.forEachMemory(&Memory::reset);
        for (std::size_t index = 0; index < times.size(); ++index) {
            runOrFallBack(pipeline, index, choice, report.stages[index]);
            times[index].push_back(report.stages[index].ms);
        }
    }
    for (std::size_t index = 0; index < times.size(); ++index) {
        std::ranges::sort(times[index]);
        report.stages[index].ms = times[index][(times[index].size() - 1) / 2];
    }
    for (const auto& name : buffers) {
        const auto index = problem.findMemory(name);
        if (!index || pipeline.memory(*index) == nullptr)
            throw InputError("there is no buffer " + inQuotes(name) + " with these parameters");
        report.buffers.push_back(pipeline.memory(*index)->describe(pipeline.memory(*index)->read()));
    }
    return report;
}

} // namespace ndtune
