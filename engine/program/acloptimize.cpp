#include "engine/program/acloptimize.h"

#include "engine/base/shellwords.h"
#include "engine/base/stopwatch.h"
#include "engine/base/text.h"
#include "engine/program/aclrows.h"
#include "engine/program/aclsearches.h"
#include "engine/program/optimizejson.h"
#include "engine/program/workfolder.h"
#include "engine/table/tablefile.h"

#include <algorithm>
#include <filesystem>

namespace ndtune {

namespace {

/// The confirmation may spend this share of the searches' time on runs that only narrow its result.
constexpr double spareShareOfSearches = 0.5;

class AclOptimizer {
public:
    AclOptimizer(const ProgramCommand& command, const OptimizeOptions& options, OptimizeObserver& observer,
                 const std::stop_token& stop, const std::vector<std::string>& keys)
        : m_command(command), m_options(options), m_observer(observer), m_stop(stop), m_keys(keys),
          m_original(readAclTable(options.table, true)), m_program(command, options.table)
    {
        if (const auto why = whyUnsavable(options.table))
            throw Error(*why);
        if (options.runs && *options.runs < 2)
            throw InputError("a comparison needs at least two runs each way");
        for (const std::string& key : keys) {
            if (m_original.find(key, "") == nullptr)
                throw InputError(options.table, 0, "has no row " + inQuotes(key));
        }
        if (!options.capture.folder.empty())
            prepareCaptureFolder(options.capture.folder);
    }

    OptimizeReport run()
    {
        const Stopwatch watch;
        m_report.tablePath = m_options.table;
        std::optional<WorkFolder> folder;
        try {
            if (link())
                searchAndConfirm(folder.emplace(m_command, m_options));
        } catch (const Stopped&) {
            m_report.comparison.stopped = true;
        }
        auto& warnings = m_report.comparison.warnings;
        warnings.insert(warnings.begin(), m_linked.warnings.begin(), m_linked.warnings.end());
        m_report.seconds = watch.seconds();
        if (folder && !m_report.comparison.stopped)
            finish(*folder);
        return std::move(m_report);
    }

private:
    bool link()
    {
        // The confirmation tests the links again, so one run with marks may do.
        const auto beforeRun = [this](unsigned number) { m_observer.stepped({OptimizeStep::Profile, number}); };
        m_linked = findAclLinks(m_program, m_original, {{}, m_options.checkFiles, 1, beforeRun}, m_stop);
        m_report.comparison = {.status = m_linked.status,
                               .failure = m_linked.failure,
                               .lastOutput = m_linked.lastOutput,
                               .stopped = m_linked.stopped};
        if (!m_linked.succeeded())
            return false;
        if (!m_linked.first.unwrittenFiles.empty())
            throw InputError(m_linked.first.unwrittenFiles.front(), 0,
                             "is to be checked, but the program did not write it");
        m_output.addWithoutTable(m_linked.first.output);
        m_rows = usedRows(m_linked);
        for (const AclRowWork& work : m_rows)
            m_report.kernels.push_back(reportOfRow(work, m_linked.links.deviceMs));
        m_report.kernelShareOfWall = std::min(1.0, m_linked.links.deviceMs / (1000 * m_linked.first.wallSeconds));
        return true;
    }

    void copy(const std::vector<AclRowWork*>& rows, const WorkFolder& folder)
    {
        m_observer.stepped({OptimizeStep::Capture});
        const ObservedRun run = copyLaunches(rows, m_program, m_linked.table,
                                             {.folder = folder.capturePath(), .maxBytes = m_options.capture.maxBytes},
                                             m_options.checkFiles, m_stop);
        if (m_stop.stop_requested())
            throw Stopped();
        // A second sample shows where the program's output varies by itself.
        if (run.status == 0 && run.unwrittenFiles.empty())
            m_output.addWithoutTable(run.output);
        for (std::size_t place = 0; folder.isKept() && place < m_rows.size(); ++place) {
            for (const auto& [launch, occurrence] : m_rows[place].launches) {
                if (!launch.problemPath.empty())
                    m_report.kernels[place].problemPaths.push_back(launch.problemPath);
            }
        }
    }

    void searchAndConfirm(const WorkFolder& folder)
    {
        AclSearches searches(m_rows, m_report, m_options, m_keys);
        m_observer.profiled(m_report);
        if (!searches.candidates().empty())
            copy(searches.candidates(), folder);
        const Stopwatch watch;
        auto proposals = searches.run(m_linked.table.format(), folder.journalPath(), m_observer, m_stop);
        Comparison& comparison = m_report.comparison;
        comparison = AclConfirmation(m_program, m_linked, m_options, m_output, m_observer, m_stop)
                         .confirm(proposals, spareShareOfSearches * watch.seconds());
        if (!comparison.stopped && comparison.failure.empty())
            save(proposals);
        m_observer.updated(m_report);
    }

    void save(const std::vector<AclProposal>& proposals)
    {
        // The rows that ACL's own tuner added were in every run, so they are saved too.
        std::vector<Row> rows = withProposals(m_linked.table, proposals).rowsInEffect();
        std::erase_if(rows, [this](const Row& row) {
            const Row* old = m_original.find(row.key, "");
            return old != nullptr && *old == row;
        });
        if (!rows.empty())
            m_observer.noted(Severity::Note, putRows(m_options.table, rows));
        if (!proposals.empty())
            m_report.commandLine = joinShellWords(withTablePath(m_command.words, m_options.table));
        for (const AclProposal& proposal : proposals)
            proposal.report->rows = {proposal.row};
        applyGains(m_linked.links, m_report.kernels);
        if (const auto warning = keepLinks(m_linked.links, m_command, m_options.table))
            m_linked.warnings.push_back(*warning);
    }

    void finish(const WorkFolder& folder) const
    {
        // The searches ran on binaries and generated data, which the folder lacks, so their runs could not be reopened.
        std::error_code error;
        std::filesystem::remove(folder.journalPath(), error);
        folder.finish();
        if (folder.isKept() && m_report.comparison.failure.empty())
            saveOptimizeReport(folder.capturePath(), m_report);
    }

    const ProgramCommand& m_command;
    const OptimizeOptions& m_options;
    OptimizeObserver& m_observer;
    const std::stop_token& m_stop;
    const std::vector<std::string>& m_keys;
    const Table m_original;
    const AclProgram m_program;

    AclLinks m_linked;
    std::vector<AclRowWork> m_rows; ///< in the order of the report's kernels
    OutputCheck m_output;
    OptimizeReport m_report;
};

} // namespace

OptimizeReport optimizeAclTable(const ProgramCommand& command, const OptimizeOptions& options,
                                OptimizeObserver& observer, const std::stop_token& stop,
                                const std::vector<std::string>& keys)
{
    return AclOptimizer(command, options, observer, stop, keys).run();
}

std::vector<std::string> aclSummary(OptimizeReport report)
{
    // Most kernels serve several rows.
    for (KernelReport& row : report.kernels)
        row.name += " " + row.sizes;
    std::vector<std::string> lines = optimizeSummary(report);
    if (report.hasGain())
        lines.insert(lines.end() - 1, "These runs loaded ACL's kernels from a cache, so yours take longer to start.");
    return lines;
}

} // namespace ndtune
