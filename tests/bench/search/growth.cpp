#include "engine/base/format.h"
#include "engine/session/session.h"
#include "tests/bench/search/bench.h"
#include "tests/support/scratch.h"

#include <cstdio>

#include <sys/resource.h>

namespace ndtune::bench {

namespace {

/// Processor time for each of that many targets, each a small recorded space.
double msForEachTarget(int targets, bool journalled)
{
    const test::Scratch scratch;
    std::string rows = "lws_x,lws_y,lws_z,status,times_ms\n0,0,0,ok,2 2.01\n";
    for (int size = 1; size <= 64; size *= 2)
        rows += formatText("{},1,1,ok,{} {}\n", size, 1 + 1.0 / size, 1.01 + 1.0 / size);
    RunObserver nobody;
    Session session({}, nobody);
    const TuneOptions options{.mode = Mode::Normal, .journal = journalled ? scratch.path("all.jsonl") : ""};
    const double start = threadMs();
    for (int target = 0; target < targets; ++target)
        session.tune({scratch.write(formatText("space{}.csv", target), rows)}, options, nullptr);
    return (threadMs() - start) / targets;
}

void startWithParameters(int parameters)
{
    const test::Scratch scratch;
    scratch.write("k.cl", "kernel void k(global int* out) { out[get_global_id(0)] = 1; }");
    std::string problem = "[parameters]\n";
    for (int index = 0; index < parameters; ++index)
        problem += formatText("P{} = [0, 1]\n", index);
    problem += "[buffers.out]\ntype = 'int'\ncount = 1024\n"
               "[[stages]]\nsource = 'k.cl'\nkernel = 'k'\nglobal = [1024]\nargs = ['out']\n";
    RunObserver nobody;
    Session session({}, nobody);
    const double start = threadMs();
    const Run run = session.tune({scratch.write("p.toml", problem)}, {.budget = {.maxLaunches = 1}}, nullptr).at(0);
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    std::printf("  %10d %14zu %10.0f %10ld\n", parameters, run.info.space->size(), threadMs() - start,
                usage.ru_maxrss / 1024);
}

} // namespace

void growth(const Options& /*options*/)
{
    std::printf("\nTwo-valued parameters: up to the first launch\n  %10s %14s %10s %10s\n", "parameters",
                "configurations", "ms", "peak MiB");
    for (const int parameters : {10, 17, 20, 22})
        startWithParameters(parameters);
    std::printf("\nA journal: ms for each target\n  %10s %10s %10s\n", "targets", "with", "without");
    for (const int targets : {30, 300, 3000})
        std::printf("  %10d %10.2f %10.2f\n", targets, msForEachTarget(targets, true), msForEachTarget(targets, false));
}

} // namespace ndtune::bench
