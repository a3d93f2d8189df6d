#include "engine/program/acloptimize.h"

#include "engine/base/format.h"
#include "engine/base/shellwords.h"
#include "engine/base/stopwatch.h"
#include "engine/base/text.h"
#include "engine/program/aclconfirm.h"
#include "engine/program/aclrows.h"
#include "engine/program/optimizejson.h"
#include "engine/table/tablefile.h"

#include <algorithm>
#include <cmath>
#include <map>

#include <fnmatch.h>

namespace ndtune {

namespace {

/// A row is searched if it has this share of the time that is left after the larger rows' gains.
constexpr double leastRowShare = 0.01;
/// Below this share of the first run, it is not even considered.
constexpr double negligibleRowShare = 0.0005;
constexpr const char* tooSmallRow = "its share of the time is too small";
/// Without a budget, a row's search gets as many launches as fit into this time, within the bounds below. A count does
/// not shrink on a busy machine, or where each new size is compiled.
constexpr double rowDeviceSeconds = 0.5;
constexpr double fewestRowLaunches = 50;
constexpr double mostRowLaunches = 200;
/// A launch may take this many times the program's own before it counts as hung.
constexpr double aclTimeoutFactor = 200;

class AclOptimizer {
public:
    AclOptimizer(const ProgramCommand& command, const OptimizeOptions& options, OptimizeObserver& observer,
                 const std::stop_token& stop, const std::vector<std::string>& keys)
        : m_command(command), m_options(options), m_observer(observer), m_stop(stop), m_keys(keys),
          m_original(readAclTable(options.table, true)), m_program(command, options.table), m_capture(options.capture)
    {
        if (const auto why = whyUnsavable(options.table))
            throw Error(*why);
        if (options.runs && *options.runs < 2)
            throw InputError("a comparison needs at least two runs each way");
        for (const std::string& key : keys) {
            if (m_original.find(key, "") == nullptr)
                throw InputError(options.table, 0, "has no row " + inQuotes(key));
        }
        // The patterns may name keys, which the layer does not know.
        m_capture.kernels.clear();
        if (m_capture.folder.empty())
            m_capture.folder = m_temporary.emplace().path();
    }

    OptimizeReport run()
    {
        const Stopwatch watch;
        m_report.tablePath = m_options.table;
        try {
            if (link()) {
                tune(chooseRows());
                confirm();
            }
        } catch (const Stopped&) {
            m_report.comparison.stopped = true;
        }
        auto& warnings = m_report.comparison.warnings;
        warnings.insert(warnings.begin(), m_linked.warnings.begin(), m_linked.warnings.end());
        m_report.seconds = watch.seconds();
        if (!m_temporary && !m_report.comparison.stopped && m_report.comparison.failure.empty())
            saveOptimizeReport(m_capture.folder, m_report);
        return std::move(m_report);
    }

private:
    bool link()
    {
        // The confirmation tests the links again, so one run with marks may do.
        const auto beforeRun = [this](unsigned number) { m_observer.stepped({OptimizeStep::Profile, number}); };
        m_linked = findAclLinks(m_program, m_original, {m_capture, m_options.checkFiles, 1, beforeRun}, m_stop);
        m_report.comparison = {.status = m_linked.status,
                               .failure = m_linked.failure,
                               .lastOutput = m_linked.lastOutput,
                               .stopped = m_linked.stopped};
        if (!m_linked.succeeded())
            return false;
        if (!m_linked.first.unwrittenFiles.empty())
            throw InputError(m_linked.first.unwrittenFiles.front(), 0,
                             "is to be checked, but the program did not write it");
        m_rows = usedRows(m_linked);
        for (const AclRowWork& work : m_rows)
            m_report.kernels.push_back(reportOfRow(work, m_linked.links.deviceMs));
        m_report.kernelShareOfWall = m_linked.links.deviceMs / (1000 * m_linked.first.wallSeconds);
        return true;
    }

    std::optional<std::string> whySkipped(const KernelReport& row) const
    {
        if (!m_keys.empty())
            return std::ranges::count(m_keys, row.id) > 0 ? std::nullopt : std::optional("it was not chosen");
        const auto matches = [&](const std::string& pattern) {
            return ::fnmatch(pattern.c_str(), row.name.c_str(), 0) == 0 ||
                   ::fnmatch(pattern.c_str(), row.id.c_str(), 0) == 0;
        };
        if (const auto& patterns = m_options.capture.kernels; !patterns.empty())
            return std::ranges::any_of(patterns, matches) ? std::nullopt : std::optional("--kernel leaves it out");
        return row.share >= negligibleRowShare ? std::nullopt : std::optional(tooSmallRow);
    }

    std::vector<AclRowWork*> chooseRows()
    {
        std::vector<AclRowWork*> chosen;
        for (AclRowWork& work : m_rows) {
            if (const auto why = whySkipped(reportOf(work))) {
                reportOf(work).outcome = KernelOutcome::Skipped;
                reportOf(work).detail = *why;
            } else {
                chosen.push_back(&work);
            }
        }
        m_observer.profiled(m_report);
        copyOwnLaunches(chosen, m_program, m_linked.table, m_capture, m_stop);
        return chosen;
    }

    KernelReport& reportOf(const AclRowWork& work)
    {
        return m_report.kernels[static_cast<std::size_t>(&work - m_rows.data())];
    }

    TuneOptions tuneOptions(const AclRowWork& work, std::optional<double> seconds) const
    {
        const CapturedLaunch& longest = work.launches.front().launch;
        const double launchSeconds = longest.deviceMs / 1000 / static_cast<double>(longest.count);
        TuneOptions options{.seed = m_options.seed};
        options.budget.maxSeconds = seconds;
        if (!seconds)
            options.budget.maxLaunches = std::llround(
                std::clamp(rowDeviceSeconds / std::max(launchSeconds, 1e-9), fewestRowLaunches, mostRowLaunches));
        options.timeoutSeconds =
            m_options.timeoutSeconds.value_or(std::max(options.timeoutSeconds, aclTimeoutFactor * launchSeconds));
        return options;
    }

    void tune(const std::vector<AclRowWork*>& chosen)
    {
        std::map<std::string, Session> sessions;
        double shareLeft = 0;
        for (const AclRowWork* work : chosen)
            shareLeft += reportOf(*work).share;
        const Stopwatch watch;
        const bool isNamed = !m_keys.empty() || !m_options.capture.kernels.empty();
        double expectedMs = m_linked.links.deviceMs;
        std::size_t number = 0;
        for (const AclRowWork* work : chosen) {
            KernelReport& report = reportOf(*work);
            const auto left =
                m_options.maxSeconds ? std::optional(*m_options.maxSeconds - watch.seconds()) : std::nullopt;
            AclRowChoice choice{.outcome = KernelOutcome::Skipped, .detail = "no time was left"};
            if (!isNamed && report.beforeMs < leastRowShare * expectedMs) {
                choice.detail = tooSmallRow;
            } else if (!left || *left > 0) {
                m_observer.stepped({OptimizeStep::Tune, ++number, 0, report.name, left});
                const double part = shareLeft > report.share ? report.share / shareLeft : 1;
                Session& session =
                    sessions.try_emplace(report.device, DeviceChoice{.device = report.device}, m_observer)
                        .first->second;
                choice = chooseRowSize(*work, session, tuneOptions(*work, left ? std::optional(*left * part) : left),
                                       m_stop);
            }
            shareLeft -= report.share;
            m_report.searches += choice.searches;
            report.outcome = choice.outcome;
            report.detail = choice.detail;
            report.afterMs = report.beforeMs / choice.speedup;
            expectedMs -= report.beforeMs - report.afterMs;
            for (const auto& [launch, occurrence] : work->launches) {
                if (!m_temporary && !launch.problemPath.empty())
                    report.problemPaths.push_back(launch.problemPath);
            }
            if (choice.outcome == KernelOutcome::Pending)
                m_proposals.push_back({work, choice.lws, &report});
            m_observer.updated(m_report);
        }
    }

    void confirm()
    {
        OutputCheck output;
        output.addWithoutTable(m_linked.first.output);
        Comparison& comparison = m_report.comparison;
        comparison = AclConfirmation(m_program, m_linked, m_options, output, m_observer, m_stop).confirm(m_proposals);
        if (!comparison.stopped && comparison.failure.empty())
            save();
        m_observer.updated(m_report);
    }

    void save()
    {
        // The rows that ACL's own tuner added were in every run, so they are saved too.
        const Table tuned = withProposals(m_linked.table, m_proposals);
        std::vector<Row> rows = tuned.rowsInEffect();
        std::erase_if(rows, [this](const Row& row) {
            const Row* old = m_original.find(row.key, "");
            return old != nullptr && *old == row;
        });
        if (!rows.empty())
            m_observer.noted(Severity::Note, putRows(m_options.table, rows));
        if (!m_proposals.empty())
            m_report.commandLine = joinShellWords(withTablePath(m_command.words, m_options.table));

        // The shares become those of the new table.
        TableLinks& links = m_linked.links;
        double total = 1;
        for (const AclProposal& proposal : m_proposals) {
            KernelReport& report = *proposal.report;
            report.rows = {*tuned.find(report.id, "")};
            total -= report.share * (1 - report.afterMs / report.beforeMs);
            for (RowLaunch& launch : links.rows[report.id])
                launch.share *= report.afterMs / report.beforeMs;
        }
        links.deviceMs *= total;
        for (auto& [key, launches] : links.rows) {
            for (RowLaunch& launch : launches)
                launch.share /= total;
        }
        if (const auto warning = keepLinks(links, m_command, m_options.table))
            m_linked.warnings.push_back(*warning);
    }

    const ProgramCommand& m_command;
    const OptimizeOptions& m_options;
    OptimizeObserver& m_observer;
    const std::stop_token& m_stop;
    const std::vector<std::string>& m_keys;
    const Table m_original;
    const AclProgram m_program;
    CaptureOptions m_capture;
    std::optional<TemporaryFolder> m_temporary;

    AclLinks m_linked;
    std::vector<AclRowWork> m_rows; ///< in the order of the report's kernels
    std::vector<AclProposal> m_proposals;
    OptimizeReport m_report;
};

} // namespace

OptimizeReport optimizeAclTable(const ProgramCommand& command, const OptimizeOptions& options,
                                OptimizeObserver& observer, const std::stop_token& stop,
                                const std::vector<std::string>& keys)
{
    return AclOptimizer(command, options, observer, stop, keys).run();
}

} // namespace ndtune
