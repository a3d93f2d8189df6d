// bench_program LIST [SECONDS [REWRITES]]: what `ndtune optimize` gains on each program of a list.
//
// A line of the list is a name, a working folder and a command, split as a shell would. Further lines with the same
// name add to the same table. A name that ends in '?' is not optimized: it runs with the table of the name before the
// '?', which shows what that table gains on an input that it has not seen.

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/format.h"
#include "engine/base/shellwords.h"
#include "engine/base/stopwatch.h"
#include "engine/base/text.h"
#include "engine/capture/folder.h"
#include "engine/capture/summary.h"
#include "engine/measure/statistics.h"
#include "engine/program/optimize.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <utility>

using namespace ndtune;

namespace {

constexpr unsigned unseenInputPairs = 5;

void say(const std::string& line)
{
    std::puts(line.c_str());
    std::fflush(stdout);
}

/// Adds up the wall time of each step.
class StepTimer : public OptimizeObserver {
public:
    void stepped(const OptimizeProgress& progress) override
    {
        m_seconds.at(static_cast<std::size_t>(std::exchange(m_step, progress.step))) +=
            std::exchange(m_watch, {}).seconds();
    }

    std::string finish()
    {
        stepped({});
        return formatText("profile {:.0f}, capture {:.0f}, tune {:.0f}, generalise {:.0f}, confirm {:.0f}",
                          m_seconds[0], m_seconds[1], m_seconds[2], m_seconds[3], m_seconds[4]);
    }

private:
    OptimizeStep m_step = OptimizeStep::Profile;
    Stopwatch m_watch;
    std::array<double, 5> m_seconds{};
};

std::string comparisonText(const Comparison& comparison)
{
    if (!comparison.failure.empty())
        return "failed: " + comparison.failure;
    const auto gain = [](const ComparedTime& time) {
        return formatText("{} to {}, {:.2f}x ({:.2f} to {:.2f})", formatMilliseconds(time.withoutMeanMs),
                          formatMilliseconds(time.withMeanMs), time.speedup, time.speedupInterval[0],
                          time.speedupInterval[1]);
    };
    return formatText("device {}; wall {}; output {}", gain(comparison.device), gain(comparison.wall),
                      !comparison.sameOutput   ? "unchecked"
                      : *comparison.sameOutput ? "the same"
                                               : "DIFFERS");
}

void runList(const std::string& list, OptimizeOptions options)
{
    const TemporaryFolder tables;
    const std::string text = readText(list, 1 << 20);
    std::vector<double> logGains;
    std::vector<double> seconds;
    for (const std::string_view line : splitLines(text)) {
        if (trimmed(line).empty() || line.starts_with('#'))
            continue;
        const std::vector<std::string> words = splitShellWords(line);
        if (words.size() < 3)
            throw InputError(list, 0, inQuotes(line) + " is not a name, a folder and a command");
        const std::string& name = words[0];
        const ProgramCommand command{{words.begin() + 2, words.end()}, words[1]};
        options.table = tables.path() + "/" + name.substr(0, name.find('?')) + ".json";
        if (name.ends_with('?')) {
            const Comparison comparison = compareProgram(command, options.table, unseenInputPairs);
            say(formatText("{}: {}", line, comparisonText(comparison)));
            for (const std::string& row : applySummary(comparison.applied))
                say("    " + row);
            continue;
        }
        StepTimer steps;
        const OptimizeReport report = optimizeProgram(command, options, steps);
        say(formatText("{}: {}; {} searches, {:.0f} s ({})", line, comparisonText(report.comparison), report.searches,
                       report.seconds, steps.finish()));
        for (const std::string& row : kernelTable(report.kernels))
            say("    " + row);
        // Without rows, any difference is chance.
        logGains.push_back(report.commandLine.empty() ? 0 : std::log(report.comparison.device.speedup));
        seconds.push_back(report.seconds);
    }
    if (!logGains.empty())
        say(formatText(
            "{} programs: device time {:.2f}x in geometric mean, and {:.2f}x at worst; {:.0f} s at the median",
            logGains.size(), std::exp(mean(logGains)), std::exp(std::ranges::min(logGains)), median(seconds)));
}

} // namespace

int main(int argc, char** argv)
{
    try {
        if (argc < 2)
            throw InputError("usage: bench_program LIST [SECONDS [REWRITES]]");
        runList(argv[1],
                {.rewrites = argc > 3 ? argv[3] : "all", .maxSeconds = argc > 2 ? parseReal(argv[2]) : std::nullopt});
    } catch (const std::exception& error) {
        say(error.what());
        return 1;
    }
}
