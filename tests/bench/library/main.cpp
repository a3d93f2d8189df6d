// Tunes every built-in kernel that takes a picture, at two sizes, and sets each stage beside a device copy.

#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/stopwatch.h"
#include "engine/base/text.h"
#include "engine/session/rows.h"
#include "engine/session/session.h"
#include "engine/session/target.h"
#include "engine/table/tablefile.h"

#include <algorithm>
#include <cmath>
#include <iostream>

using namespace ndtune;

namespace {

const char* const usage =
    "bench_library [--table FILE] [--device TEXT] [--max-configs N] [--copy PROBLEM|none] [ID...]";

struct Arguments {
    std::vector<std::string> ids;
    std::string table;
    std::string copy = BENCH_FOLDER "/copy.toml";
    DeviceChoice device;
    TuneOptions tuning{.timeoutSeconds = 120};
};

Arguments readArguments(const std::vector<std::string>& words)
{
    Arguments arguments;
    for (std::size_t at = 0; at < words.size(); ++at) {
        const std::string& word = words[at];
        if (!word.starts_with("-")) {
            arguments.ids.push_back(word);
            continue;
        }
        const std::string value = ++at < words.size() ? words[at] : throw Error(usage);
        if (word == "--table")
            arguments.table = value;
        else if (word == "--device")
            arguments.device.device = value;
        else if (word == "--copy")
            arguments.copy = value;
        else if (word == "--max-configs" && parseInteger(value).value_or(0) > 0)
            arguments.tuning.budget.maxConfigs = parseInteger(value);
        else
            throw Error(usage);
    }
    if (arguments.ids.empty()) {
        for (const TargetSummary& kernel : builtinKernels()) {
            if (std::ranges::any_of(kernel.buffers,
                                    [](const auto& each) { return each.name == "src" && each.takesPicture; }))
                arguments.ids.push_back(kernel.id);
        }
    }
    return arguments;
}

Result resultOf(const Run& run)
{
    if (!run.result || run.result->verdict == Verdict::Failed)
        throw Error(run.info.key + " failed: " + run.result.value_or(Result{}).failure);
    return *run.result;
}

double rateOf(const Run& run)
{
    return run.info.metric.work / resultOf(run).bestMs * 1000;
}

class Bench {
public:
    explicit Bench(Arguments arguments) : m_arguments(std::move(arguments)), m_session(m_arguments.device, m_quiet) {}

    int run()
    {
        const Stopwatch start;
        const DeviceInfo device = m_session.device();
        m_tuningSeconds = start.seconds();
        std::cout << device.name << ", driver " << device.driver << '\n';
        tuneAll("1920", "1080");
        tuneAll("3840", "2160");
        std::cout << formatText(
            "\n{} searches and {} launches took {:.1f} s, without the copies. {} candidates failed.\n", m_rows.size(),
            m_launches, m_tuningSeconds, m_failures);
        if (!m_arguments.table.empty())
            std::cout << putRows(m_arguments.table, m_rows) << '\n';
        return m_failures == 0 ? 0 : 1;
    }

private:
    void tuneAll(const std::string& width, const std::string& height)
    {
        std::cout << formatText("\n| {}x{} | Driver's choice | Tuned | Local size | Speed-up | Rate | Of a copy |\n"
                                "|---|---|---|---|---|---|---|\n",
                                width, height);
        double logSum = 0;
        int stages = 0;
        for (const std::string& id : m_arguments.ids) {
            const Stopwatch watch;
            const auto runs = m_session.tune({id, {{"width", width}, {"height", height}}}, m_arguments.tuning, nullptr);
            m_tuningSeconds += watch.seconds();
            for (const Run& each : runs) {
                report(runs.size() > 1 ? id + " " + each.info.stages.front() : id, each);
                logSum += std::log(resultOf(each).speedup);
                ++stages;
            }
        }
        std::cout << formatText("\nGeometric mean of {} speed-ups: {:.2f}x\n", stages, std::exp(logSum / stages));
    }

    void report(const std::string& name, const Run& run)
    {
        const Result result = resultOf(run);
        const bool gained = result.verdict == Verdict::Faster;
        std::cout << formatText("| {} | {} | {} | {} | {} | {:.1f} {} | {} |", name,
                                formatMilliseconds(result.baselineMs), formatMilliseconds(result.bestMs),
                                toString(result.best.lws), gained ? formatText("{:.2f}x", result.speedup) : "none",
                                rateOf(run), run.info.metric.unit, shareOfCopy(run))
                  << '\n'
                  << std::flush;
        for (const Trial& trial : run.trials()) {
            // A group above the kernel's reported limit is tried, and the driver may refuse it.
            const bool refused = trial.status == Status::LaunchError &&
                                 volume(trial.configuration.lws) > run.info.rules.kernelGroupLimit;
            if (trial.status != Status::Ok && !refused) {
                std::cerr << name << ' ' << toString(trial.configuration) << ": " << trial.detail << '\n';
                ++m_failures;
            }
        }
        m_launches += run.launches();
        std::ranges::copy(rowsOf(run), std::back_inserter(m_rows));
    }

    /// The copy moves the same bytes, so it meets the same caches and launch cost, and it is tuned too.
    std::string shareOfCopy(const Run& run)
    {
        if (run.info.metric.unit != "GB/s" || m_arguments.copy == "none")
            return "";
        const std::string moved = std::to_string(std::llround(run.info.metric.work * 1e9));
        const auto copies = m_session.tune({m_arguments.copy, {{"moved", moved}}}, m_arguments.tuning, nullptr);
        return formatText("{:.0f}%", 100 * rateOf(run) / rateOf(copies.at(0)));
    }

    Arguments m_arguments;
    RunObserver m_quiet;
    Session m_session;
    std::vector<Row> m_rows;
    double m_tuningSeconds = 0;
    std::uint64_t m_launches = 0;
    int m_failures = 0;
};

} // namespace

int main(int argc, char** argv)
{
    try {
        return Bench(readArguments({argv + 1, argv + argc})).run();
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
