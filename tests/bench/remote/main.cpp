// What latency costs an auto search of a 5 ms kernel: the same searches over a direct link and over a delayed one, in
// turns. With --delay this program is one direction of that link.

#include "engine/base/files.h"
#include "engine/base/format.h"
#include "engine/base/installation.h"
#include "engine/session/session.h"

#include <chrono>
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

struct Totals {
    double seconds = 0;
    double launches = 0;
};

} // namespace

int main(int argc, char**)
{
    if (argc > 1)
        return delay();
    // A compile for each size would hide the link's cost.
    ::setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 0);
    RunObserver silent;
    Session direct({}, silent);
    Session delayed({{"sh", "-c", R"("$0" --delay | "$1" | "$0" --delay)",
                      std::filesystem::read_symlink("/proc/self/exe"), installedPath("bin/ndtune-runner")}},
                    silent);

    TargetRequest target{"transpose", {{"width", "1024"}, {"height", "1024"}}};
    double ms = 0;
    for (int adjustment = 0; adjustment < 6; ++adjustment) {
        const double height = std::stod(target.settings["height"]) * (adjustment == 0 ? 1 : 5 / ms);
        target.settings["height"] = std::to_string(std::max(1, static_cast<int>(height / 64)) * 64);
        ms = direct.run(target, {.repeats = 15}, nullptr).stages.at(0).ms;
    }
    std::puts(
        formatText("{}: transpose 1024x{}, {}", direct.device().name, target.settings["height"], formatMilliseconds(ms))
            .c_str());

    constexpr int seeds = 5;
    std::array<Totals, 2> totals;
    for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
        for (std::size_t side = 0; side < 2; ++side) {
            const Run run = (side == 0 ? direct : delayed).tune(target, {.seed = seed}, nullptr).at(0);
            totals[side].seconds += run.result->seconds / seeds;
            totals[side].launches += static_cast<double>(run.launches()) / seeds;
        }
    }
    std::puts(formatText("direct: {:.2f} s, {:.0f} launches\n50 ms round trips: {:.2f} s, {:.0f} launches\nratio: "
                         "{:.2f} (target: under 2)",
                         totals[0].seconds, totals[0].launches, totals[1].seconds, totals[1].launches,
                         totals[1].seconds / totals[0].seconds)
                  .c_str());
}
