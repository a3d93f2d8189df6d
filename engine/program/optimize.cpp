#include "engine/program/optimize.h"

#include "engine/base/files.h"
#include "engine/base/format.h"
#include "engine/base/shellwords.h"
#include "engine/base/stopwatch.h"
#include "engine/capture/kernelpatterns.h"
#include "engine/program/confirmation.h"
#include "engine/program/earlyanalysis.h"
#include "engine/program/kerneltuner.h"
#include "engine/program/optimizejson.h"
#include "engine/program/problemrule.h"
#include "engine/table/tablefile.h"

#include <algorithm>
#include <map>
#include <memory>

namespace ndtune {

namespace {

/// Of the device time: a kernel with less is not worth capturing.
constexpr double leastKernelShare = 0.005;

/// Takes a program through the steps, and keeps the report up to date.
class Optimizer {
public:
    Optimizer(ProgramJob& job, const WorkFolder& folder, OptimizeReport& report)
        : m_job(job), m_folder(folder), m_report(report)
    {
    }

    void profile();
    void captureAndTune();
    void confirmAndSave();

private:
    std::size_t placeOf(const KernelProfile* kernel) const
    {
        return static_cast<std::size_t>(kernel - m_profile.kernels.data());
    }
    void settle(const KernelProfile* kernel, KernelOutcome outcome, const std::string& reason)
    {
        m_report.kernels[placeOf(kernel)].outcome = outcome;
        m_report.kernels[placeOf(kernel)].detail = reason;
    }
    std::unique_ptr<KernelTuner> tunerFor(const SampledKernel& kernel);
    std::vector<EarlyAnalysis::Launch> launchesToAnalyse(const std::vector<SampledKernel>& kernels);
    void tune(KernelTuner& tuner, const KernelProfile* kernel, SearchBudget& budget, OptimizeProgress progress);

    ProgramJob& m_job;
    const WorkFolder& m_folder;
    OptimizeReport& m_report;
    ProgramProfile m_profile;
    std::map<std::string, Session> m_sessions; ///< by device
    std::map<std::size_t, std::vector<Proposal>> m_proposals;
};

void Optimizer::profile()
{
    m_profile = profileProgram(m_job);
    m_report.kernelShareOfWall = std::min(1.0, m_profile.deviceMs / m_profile.wallMs);
    const auto& patterns = m_job.options.capture.kernels;
    for (const KernelProfile& kernel : m_profile.kernels) {
        m_report.kernels.push_back({.id = kernel.id,
                                    .name = kernel.name,
                                    .device = kernel.device,
                                    .launches = kernel.count,
                                    .sizes = kernel.sizesText(),
                                    .share = kernel.share,
                                    .beforeMs = kernel.deviceMs,
                                    .afterMs = kernel.deviceMs});
        if (kernel.deviceMs <= 0)
            settle(&kernel, KernelOutcome::OutOfReach, "the driver gave no usable times for it");
        else if (!patterns.empty() && !matchesAnyPattern(patterns, kernel.name))
            settle(&kernel, KernelOutcome::Skipped, "--kernel leaves it out");
        else if (patterns.empty() && kernel.share < leastKernelShare)
            settle(&kernel, KernelOutcome::Skipped, "too small a share");
    }
    m_job.observer.profiled(m_report);
}

/// Null where the kernel is out of reach.
std::unique_ptr<KernelTuner> Optimizer::tunerFor(const SampledKernel& kernel)
{
    std::string why = "it cannot be replayed: " + kernel.whyNotCaptured;
    for (const KernelSample& sample : kernel.samples)
        m_report.kernels[placeOf(kernel.profile)].problemPaths.push_back(sample.copy.problemPath);
    try {
        if (!kernel.samples.empty()) {
            const std::string& device = kernel.profile->device;
            Session& session =
                m_sessions.try_emplace(device, DeviceChoice{.device = device}, m_job.observer).first->second;
            auto tuner = std::make_unique<KernelTuner>(m_job, m_folder, session, kernel);
            if (!tuner->whyOutOfReach())
                return tuner;
            why = *tuner->whyOutOfReach();
        }
    } catch (const InputError& error) {
        why = "it cannot be replayed: " + error.cause();
    }
    settle(kernel.profile, KernelOutcome::OutOfReach, why);
    return nullptr;
}

std::vector<EarlyAnalysis::Launch> Optimizer::launchesToAnalyse(const std::vector<SampledKernel>& kernels)
{
    std::vector<EarlyAnalysis::Launch> launches;
    for (const SampledKernel& kernel : kernels) {
        if (m_report.kernels[placeOf(kernel.profile)].outcome != KernelOutcome::Pending)
            continue;
        const DeviceInfo device = m_sessions.at(kernel.profile->device).device(m_job.stop);
        if (device.type == "CPU")
            return {};
        for (const KernelSample& sample : kernel.samples) {
            if (sample.role == KernelSample::Role::Tune)
                launches.push_back({sample.copy.problemPath, device});
        }
    }
    // The first search starts at once, and asks for itself.
    if (!launches.empty())
        launches.erase(launches.begin());
    return launches;
}

void Optimizer::tune(KernelTuner& tuner, const KernelProfile* kernel, SearchBudget& budget, OptimizeProgress progress)
{
    try {
        const TunedKernel tuned = tuner.tune(budget, [&](OptimizeStep step) {
            m_report.searches += step == OptimizeStep::Generalise;
            progress.step = step;
            progress.secondsLeft = budget.secondsLeft();
            m_job.observer.stepped(progress);
        });
        if (tuned.proposals.empty())
            return settle(kernel, tuned.outcome, tuned.reason);
        settle(kernel, KernelOutcome::Pending, tuned.proposals.front().change);
        m_report.kernels[placeOf(kernel)].afterMs = tuned.proposals.front().expectedMs;
        m_proposals[placeOf(kernel)] = tuned.proposals;
    } catch (const Stopped&) {
        throw;
    } catch (const Error& error) {
        // One kernel that the runner cannot take must not cost the others their gain.
        settle(kernel, KernelOutcome::OutOfReach, formatText("its replay failed: {}", error.what()));
    }
}

void Optimizer::captureAndTune()
{
    std::vector<const KernelProfile*> wanted;
    for (const KernelProfile& kernel : m_profile.kernels) {
        if (m_report.kernels[placeOf(&kernel)].outcome == KernelOutcome::Pending)
            wanted.push_back(&kernel);
    }
    const auto sampled = captureSamples(m_job, wanted, m_profile.sourcePrograms, m_folder.capturePath());
    std::vector<std::pair<const KernelProfile*, std::unique_ptr<KernelTuner>>> tuners;
    std::vector<KernelSample> samples;
    for (const SampledKernel& kernel : sampled) {
        if (auto tuner = tunerFor(kernel)) {
            tuners.emplace_back(kernel.profile, std::move(tuner));
            samples.insert(samples.end(), kernel.samples.begin(), kernel.samples.end());
        }
    }
    m_job.observer.updated(m_report);

    const EarlyAnalysis analysis(launchesToAnalyse(sampled));
    SearchBudget budget(m_job.options.maxSeconds, samples);
    std::size_t number = 0;
    for (const auto& [kernel, tuner] : tuners) {
        tune(*tuner, kernel, budget, {.number = ++number, .count = tuners.size(), .kernel = kernel->name});
        m_job.observer.updated(m_report);
    }
    // The runners hold the device's memory, which the program may need.
    m_sessions.clear();
}

void Optimizer::confirmAndSave()
{
    const Table table = readTableOrNew(m_job.options.table);
    std::vector<KernelTrial> trials;
    for (std::size_t place = 0; place < m_profile.kernels.size(); ++place)
        trials.emplace_back(m_profile.kernels[place], m_report.kernels[place], m_proposals[place], table);
    m_report.comparison = Confirmation(m_job, table, m_folder.scratchPath("trial.json"), trials).run([&] {
        m_job.observer.updated(m_report);
    });
    auto& warnings = m_report.comparison.warnings;
    warnings.insert(warnings.begin(), m_profile.warnings.begin(), m_profile.warnings.end());
    if (m_report.hasGain() && m_report.comparison.wall.verdict == TimeVerdict::Slower)
        warnings.emplace_back(
            "this run is too short to gain in wall time: loading the table and building its rewritten "
            "kernels, once at the start, takes longer than the kernels save");
    updateTable(m_job.options.table, [&](Table& saved) {
        for (const KernelTrial& trial : trials)
            trial.applyTo(saved);
    });
    if (m_report.hasGain()) {
        std::vector<std::string> words{"ndtune", "apply", "--table", m_job.options.table, "--"};
        words.insert(words.end(), m_job.command.words.begin(), m_job.command.words.end());
        m_report.commandLine = joinShellWords(words);
    }
    m_job.observer.updated(m_report);
}

/// What would spoil the result is found before the program runs.
void checkOptions(const OptimizeOptions& options)
{
    parseRewriteKinds(options.rewrites);
    if (options.runs && *options.runs < 2)
        throw InputError("a comparison needs at least two runs each way");
    requireTableForRules(options.table);
    if (const auto why = whyUnsavable(options.table))
        throw Error(*why);
}

} // namespace

OptimizeReport optimizeProgram(const ProgramCommand& command, const OptimizeOptions& options,
                               OptimizeObserver& observer, const std::stop_token& stop)
{
    checkOptions(options);
    const Stopwatch watch;
    const WorkFolder folder(command, options);
    ProgramJob job{command, options, observer, stop};
    OptimizeReport report{.tablePath = options.table};
    try {
        Optimizer optimizer(job, folder, report);
        optimizer.profile();
        optimizer.captureAndTune();
        optimizer.confirmAndSave();
    } catch (const Stopped&) {
        report.comparison.stopped = true;
    } catch (const ProgramFailed& failure) {
        report.comparison = {.status = failure.status(), .failure = failure.what(), .lastOutput = failure.lastOutput()};
    } catch (const Error&) {
        if (report.searches == 0)
            folder.finish();
        throw;
    }
    report.seconds = watch.seconds();
    const bool isDone = !report.comparison.stopped && report.comparison.failure.empty();
    if (isDone && folder.isKept())
        saveOptimizeReport(folder.capturePath(), report);
    if (isDone || (!report.comparison.stopped && report.searches == 0))
        folder.finish();
    for (KernelReport& kernel : report.kernels) {
        if (!folder.isKept())
            kernel.problemPaths.clear();
    }
    return report;
}

} // namespace ndtune
