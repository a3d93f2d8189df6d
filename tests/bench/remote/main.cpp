// What latency costs an auto search of a 5 ms kernel: the same searches over a direct link and over a delayed one, in
// turns. An argument names a copy of busy.toml, for a machine without the sources. With --delay this program is one
// direction of that link.

#include "engine/base/files.h"
#include "engine/base/installation.h"
#include "engine/base/stopwatch.h"
#include "engine/session/session.h"

#include <chrono>
#include <cmath>
#include <cstdio>
#include <deque>
#include <filesystem>

#include <poll.h>
#include <unistd.h>

using namespace ndtune;

namespace {

using Clock = std::chrono::steady_clock;

/// Copies standard input to standard output, 25 ms late.
int delay()
{
    std::deque<std::pair<Clock::time_point, std::string>> underWay;
    for (std::string block(1 << 16, '\0');;) {
        for (; !underWay.empty() && underWay.front().first <= Clock::now(); underWay.pop_front())
            writeAll(STDOUT_FILENO, underWay.front().second);
        const auto wait =
            underWay.empty()
                ? 1000
                : std::chrono::ceil<std::chrono::milliseconds>(underWay.front().first - Clock::now()).count();
        pollfd input{STDIN_FILENO, POLLIN, 0};
        if (::poll(&input, 1, static_cast<int>(std::max<std::int64_t>(wait, 0))) <= 0)
            continue;
        const auto count = ::read(STDIN_FILENO, block.data(), block.size());
        if (count <= 0)
            return 0;
        underWay.emplace_back(Clock::now() + std::chrono::milliseconds(25),
                              block.substr(0, static_cast<std::size_t>(count)));
    }
}

/// Sums over the searches.
struct Totals {
    double wholeSeconds = 0;
    double searchSeconds = 0;
    double launches = 0;
    double kernelMs = 0;
};

/// Sets the kernel's rounds so that the driver's choice takes 5 ms.
TargetRequest calibrated(const std::string& problem)
{
    RunObserver silent;
    Session session({}, silent);
    std::puts(session.device().name.c_str());
    TargetRequest target{problem};
    double rounds = 64;
    for (int adjustment = 0; adjustment < 10; ++adjustment) {
        target.settings["rounds"] = std::to_string(std::lround(rounds));
        rounds *= 5 / session.run(target, {.repeats = 31}, nullptr).stages.at(0).ms;
    }
    return target;
}

/// One search from the runner's start on, as the command makes it.
void addSearch(const DeviceChoice& link, const TargetRequest& target, std::uint64_t seed, Totals& totals)
{
    RunObserver silent;
    const Stopwatch watch;
    Session session(link, silent);
    const Run run = session.tune(target, {.seed = seed}, nullptr).at(0);
    totals.wholeSeconds += watch.seconds();
    totals.searchSeconds += run.result->seconds;
    totals.launches += static_cast<double>(run.launches());
    totals.kernelMs += run.result->baselineMs;
}

} // namespace

int main(int argc, char** argv)
{
    const std::string argument = argc > 1 ? argv[1] : NDTUNE_BUSY_PROBLEM;
    if (argument == "--delay")
        return delay();
    // A compile for each size would hide the link's cost.
    ::setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 0);
    const TargetRequest target = calibrated(argument);
    const DeviceChoice slowLink{{"sh", "-c", R"("$0" --delay | "$1" | "$0" --delay)",
                                 std::filesystem::read_symlink("/proc/self/exe"), installedPath("bin/ndtune-runner")}};

    constexpr std::uint64_t seeds = 20;
    Totals unused;
    addSearch({}, target, 1, unused); // It fills the driver's cache of programs.
    Totals direct;
    Totals delayed;
    for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
        addSearch({}, target, seed, direct);
        addSearch(slowLink, target, seed, delayed);
    }
    for (const auto& [name, totals] : {std::pair{"direct", direct}, {"50 ms round trips", delayed}})
        std::printf("%-18s %.2f s in all, %.2f s of searching, %.0f launches, a baseline of %.2f ms\n", name,
                    totals.wholeSeconds / seeds, totals.searchSeconds / seeds, totals.launches / seeds,
                    totals.kernelMs / seeds);
    std::printf("ratio: %.2f in all, %.2f of searching (target: under 2)\n", delayed.wholeSeconds / direct.wholeSeconds,
                delayed.searchSeconds / direct.searchSeconds);
}
