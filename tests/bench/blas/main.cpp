// NDTune's dot product and GEMM beside CLBlast's, on one device in one run.

#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/installation.h"
#include "engine/base/shellwords.h"
#include "engine/base/stopwatch.h"
#include "engine/base/text.h"
#include "engine/exchange/peerresults.h"
#include "engine/exchange/valuelist.h"
#include "engine/session/session.h"
#include "tests/bench/blas/clblastpeer.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include <unistd.h>

namespace ndtune::bench {
namespace {

namespace fs = std::filesystem;

constexpr unsigned rounds = 3;
constexpr unsigned samplesPerRound = 5;
constexpr double timeoutSeconds = 60;

void say(const std::string& line)
{
    std::puts(line.c_str());
    std::fflush(stdout);
}

std::size_t countOf(const std::string& text)
{
    if (const auto count = parseInteger(text); count > 0)
        return static_cast<std::size_t>(*count);
    throw InputError(inQuotes(text) + " is not a count");
}

struct Times {
    double ours = 0;
    double theirs = 0;
};

/// Medians of fresh samples, taken in turns. Each turn's first launch is a warm-up.
template <typename Peer>
Times compare(Session& session, const Run& run, Peer peer)
{
    Trial ours;
    Trial theirs;
    for (unsigned round = 0; round < rounds; ++round) {
        const auto measured = session.measure(run.info, {run.result->best}, samplesPerRound + 1, timeoutSeconds);
        if (measured.back().outcome.status != Status::Ok)
            throw Error(run.info.key + ": " + measured.back().outcome.detail);
        peer();
        for (unsigned sample = 1; sample <= samplesPerRound; ++sample) {
            ours.samples.push_back({measured.at(sample).outcome.ms});
            theirs.samples.push_back({peer()});
        }
    }
    return {ours.medianMs(), theirs.medianMs()};
}

double secondsOf(const fs::path& folder, const std::string& command)
{
    const Stopwatch watch;
    // NOLINTNEXTLINE(cert-env33-c,concurrency-mt-unsafe): the commands are timed as a user would run them.
    if (std::system(formatText("cd {} && {} > log 2>&1", joinShellWords({folder}), command).c_str()) != 0)
        throw Error(formatText("{} failed; see {}/log", command, folder.string()));
    return watch.seconds();
}

std::size_t tunedSize(const fs::path& file, const char* name)
{
    return countOf(toString(readPeerResults(file).runs.at(0).run.result->best.parameters.at(name)));
}

void benchDot(Session& session, const std::vector<std::string>& lengths)
{
    const fs::path folder = fs::temp_directory_path() / formatText("ndtune-bench-{}", ::getpid());
    fs::create_directory(folder);
    const std::string device = session.device().name;
    const std::string ndtune = joinShellWords({installedPath("bin/ndtune"), "tune", "dot", "--device", device});
    say("| n | NDTune tunes in | CLBlast in | Ratio | NDTune's dot | Tuned CLBlast's |\n|---|---|---|---|---|---|");
    for (const std::string& length : lengths) {
        const std::size_t n = countOf(length);
        ClblastPeer peer(device, n);
        const std::string theirs = "clblast_tuner_xdot " + peer.deviceOptions();
        if (&length == &lengths.front()) {
            // Neither tuner's builds depend on n, so a short vector warms the driver's caches.
            secondsOf(folder, ndtune + " --mode full --max-launches 200 --set n=1048576");
            secondsOf(folder, theirs + " -n 1048576");
        }
        const double ourSeconds = secondsOf(folder, formatText("{0} --set n={1} --journal {1}.jsonl", ndtune, n));
        const double theirSeconds = secondsOf(folder, formatText("{} -n {}", theirs, n));
        const auto first = tunedSize(folder / "clblast_xdot_1_32.json", "WGS1");
        const auto second = tunedSize(folder / "clblast_xdot_2_32.json", "WGS2");
        peer.setDotGroups(first, second);

        const Run run = readJournal(folder / formatText("{}.jsonl", n)).runs.at(0).run;
        const Times times = compare(session, run, [&] { return peer.dot(n); });
        const double work = run.info.metric.work * 1000;
        say(formatText("| {} | {:.2f} s | {:.2f} s | {:.2f} | {}, {:.1f} GB/s, {} | {}, {:.1f} GB/s, WGS1={} WGS2={} |",
                       n, ourSeconds, theirSeconds, ourSeconds / theirSeconds, formatMilliseconds(times.ours),
                       work / times.ours, toString(run.result->best), formatMilliseconds(times.theirs),
                       work / times.theirs, first, second));
    }
    fs::remove_all(folder);
}

/// The best of the three strategies, each searched over its short list of configs.
Run tuneGemm(Session& session, std::map<std::string, std::string> settings, std::size_t configurations)
{
    std::optional<Run> best;
    for (const std::string strategy : {"native", "reshaped_rhs_only", "reshaped"}) {
        settings["strategy"] = strategy;
        const TuneOptions options{.budget = {.maxConfigs = configurations},
                                  .timeoutSeconds = timeoutSeconds,
                                  .configList = installedPath("share/ndtune/kernels/gemm/" + strategy + ".csv")};
        Run run = std::move(session.tune({"gemm", settings}, options, nullptr).at(0));
        if (run.result->verdict == Verdict::Failed)
            throw Error(run.info.key + ": " + run.result->failure);
        for (const Trial& trial : run.trials()) {
            if (trial.status != Status::Ok && trial.status != Status::LaunchError)
                say(formatText("{} {}: {}", run.info.key, toString(trial.configuration), trial.detail));
        }
        if (!best || run.result->bestMs < best->result->bestMs)
            best = std::move(run);
    }
    return std::move(*best);
}

void benchGemm(Session& session, std::size_t configurations, const std::string& list)
{
    std::vector<std::pair<ValueList::Row, Shape>> shapes;
    std::size_t elements = 0;
    for (const ValueList::Row& row : readValueList(list, {"M", "N", "K", "B"}, {"M", "N", "K", "B"}).rows) {
        const auto size = [&](const char* name) { return countOf(row.values.at(name)); };
        const auto& [m, n, k, batches] =
            shapes.emplace_back(row, Shape{size("M"), size("N"), size("K"), size("B")}).second;
        elements = std::max(elements, std::max({m * k, k * n, m * n}) * batches);
    }
    ClblastPeer peer(session.device().name, elements);
    double logRatios = 0;
    say("| M,N,K,B | NDTune | GFLOP/s | CLBlast | Speed-up | Tuning | Winner |\n|---|---|---|---|---|---|---|");
    for (const auto& each : shapes) {
        const Shape& shape = each.second;
        const Stopwatch watch;
        const Run run = tuneGemm(session, each.first.values, configurations);
        const double seconds = watch.seconds();
        const Times times = compare(session, run, [&] { return peer.gemm(shape); });
        logRatios += std::log(times.theirs / times.ours);
        const auto parameter = [&](const char* name) { return toString(run.result->best.parameters.at(name)); };
        say(formatText("| {},{},{},{} | {} | {:.0f} | {} | {:.2f} | {:.1f} s | {} {},{},{} {} |", shape.m, shape.n,
                       shape.k, shape.batches, formatMilliseconds(times.ours), run.info.metric.work * 1000 / times.ours,
                       formatMilliseconds(times.theirs), times.theirs / times.ours, seconds,
                       toString(run.info.sizes.at("strategy")), parameter("m0"), parameter("n0"), parameter("k0"),
                       toString(run.result->best.lws)));
    }
    say(formatText("Geometric mean of {} speed-ups: {:.3f}", shapes.size(),
                   std::exp(logRatios / static_cast<double>(shapes.size()))));
}

int run(const std::vector<std::string>& arguments)
{
    const bool isDot = arguments.size() >= 2 && arguments[0] == "dot";
    if (!isDot && (arguments.size() < 3 || arguments[0] != "gemm")) {
        say("usage: bench_blas dot N...\n       bench_blas gemm CONFIGURATIONS SHAPES.csv...");
        return 2;
    }
    RunObserver quiet;
    Session session({}, quiet);
    say(session.device().name + ", driver " + session.device().driver);
    if (isDot)
        benchDot(session, {arguments.begin() + 1, arguments.end()});
    for (std::size_t index = 2; !isDot && index < arguments.size(); ++index)
        benchGemm(session, countOf(arguments[1]), arguments[index]);
    return 0;
}

} // namespace
} // namespace ndtune::bench

int main(int argc, char** argv)
try {
    return ndtune::bench::run({argv + 1, argv + argc});
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
