// bench_rewrite TARGET...: what rewrites gain over each kernel's baseline and over its best local size.
// bench_rewrite: what the layer's checks cost a launch.

#include "engine/base/stopwatch.h"
#include "engine/rewrite/rewriteoutcome.h"
#include "engine/session/session.h"
#include "engine/session/target.h"
#include "tests/bench/rewrite/layercost.h"

#include <cmath>
#include <cstdio>

using namespace ndtune;

namespace {

void measureGains(const std::vector<std::string>& targets)
{
    RunObserver nobody;
    Session session({}, nobody);
    const TuneOptions options{.timeoutSeconds = 60, .rewrite = {allRewriteKinds(), true}};
    double bySize = 0;
    double byRewrites = 0;
    double count = 0;
    std::printf("%-28s %10s %6s %8s %6s %7s\n", "kernel", "baseline", "size", "rewrites", "builds", "seconds");
    for (const std::string& target : targets) {
        for (const TargetRequest& request : expandTarget({target})) {
            const Stopwatch watch;
            for (const Run& run : session.tune(request, options, nullptr)) {
                const Result& result = *run.result;
                const RewriteOutcome outcome =
                    result.rewrite ? *result.rewrite : RewriteOutcome{.speedupOfSize = result.speedup};
                std::printf("%-28s %7.1f us %5.2fx %7.2fx %6zu %7.1f  %s\n", run.info.kernel.c_str(),
                            1000 * result.baselineMs, outcome.speedupOfSize, result.speedup,
                            outcome.attempts.size() + 1, watch.seconds(),
                            outcome.winner ? outcome.winner->recipe.c_str() : toString(result.verdict).c_str());
                std::fflush(stdout);
                bySize += std::log(outcome.speedupOfSize);
                byRewrites += std::log(result.speedup);
                ++count;
            }
        }
    }
    std::printf("geometric mean of %.0f: %.2fx by the local size, %.2fx with rewrites\n", count,
                std::exp(bySize / count), std::exp(byRewrites / count));
}

} // namespace

int main(int argc, char** argv)
{
    try {
        argc > 1 ? measureGains({argv + 1, argv + argc}) : measureLayerCost();
    } catch (const std::exception& error) {
        std::puts(error.what());
        return 1;
    }
}
