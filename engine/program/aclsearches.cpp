#include "engine/program/aclsearches.h"

#include "engine/base/stopwatch.h"
#include "engine/capture/kernelpatterns.h"

#include <algorithm>

namespace ndtune {

namespace {

/// The searches end where the rows that are left take this share of the time, after the larger rows' gains.
constexpr double unsearchedShare = 0.02;
/// Those gains are not known yet when the launches are copied, so more rows get copies.
constexpr double uncopiedShare = 0.001;
constexpr const char* tooSmallRow = "its share of the time is too small";

/// Without a budget, a row's search gets a count of launches, which does not shrink on a busy machine or where each new
/// size is compiled. On recorded spaces the lower count already finds a better size than ACL's NORMAL list does.
constexpr std::uint64_t rowLaunches = 32;
constexpr std::uint64_t shortRowLaunches = 64;
/// A row with this share of the time gets the launches that tell a gain of a few percent from noise.
constexpr double largeRowShare = 0.1;
constexpr std::uint64_t largeRowLaunches = 128;
constexpr double shortLaunchSeconds = 0.0005;
/// A launch may take this many times the program's own before it counts as hung.
constexpr double aclTimeoutFactor = 200;

} // namespace

AclSearches::AclSearches(std::vector<AclRowWork>& rows, OptimizeReport& report, const OptimizeOptions& options,
                         const std::vector<std::string>& keys)
    : m_rows(rows), m_report(report), m_options(options),
      m_areRowsNamed(!keys.empty() || !options.capture.kernels.empty())
{
    for (const KernelReport& row : report.kernels)
        m_rowsMs += row.beforeMs;
    const auto& patterns = options.capture.kernels;
    double msLeft = m_rowsMs;
    for (AclRowWork& work : rows) {
        KernelReport& row = reportOf(work);
        if (!keys.empty() && std::ranges::count(keys, row.id) == 0)
            row.detail = "it was not chosen";
        else if (!patterns.empty() && !matchesAnyPattern(patterns, row.name) && !matchesAnyPattern(patterns, row.id))
            row.detail = "--kernel leaves it out";
        else if (!m_areRowsNamed && msLeft < uncopiedShare * m_rowsMs)
            row.detail = tooSmallRow;
        msLeft -= row.beforeMs;
        if (row.detail.empty())
            m_candidates.push_back(&work);
        else
            row.outcome = KernelOutcome::Skipped;
    }
}

KernelReport& AclSearches::reportOf(const AclRowWork& work) const
{
    return m_report.kernels[static_cast<std::size_t>(&work - m_rows.data())];
}

TuneOptions AclSearches::tuneOptions(const AclRowWork& work) const
{
    const CapturedLaunch& longest = work.launches.front().launch;
    const double launchSeconds = longest.deviceMs / 1000 / static_cast<double>(longest.count);
    TuneOptions options{.seed = m_options.seed};
    if (!m_options.maxSeconds)
        options.budget.maxLaunches = reportOf(work).share >= largeRowShare ? largeRowLaunches
                                     : launchSeconds < shortLaunchSeconds  ? shortRowLaunches
                                                                           : rowLaunches;
    options.timeoutSeconds =
        m_options.timeoutSeconds.value_or(std::max(options.timeoutSeconds, aclTimeoutFactor * launchSeconds));
    return options;
}

std::vector<AclProposal> AclSearches::run(const TableFormat& format, const std::string& journal,
                                          OptimizeObserver& observer, const std::stop_token& stop)
{
    std::map<std::string, Session> sessions;
    std::vector<AclProposal> proposals;
    double msLeft = 0;
    for (const AclRowWork* work : m_candidates)
        msLeft += reportOf(*work).beforeMs;
    double expectedMs = m_rowsMs;
    std::size_t number = 0;
    const Stopwatch watch;
    for (const AclRowWork* work : m_candidates) {
        KernelReport& row = reportOf(*work);
        TuneOptions options = tuneOptions(*work);
        options.journal = journal;
        std::optional<double> secondsLeft;
        if (m_options.maxSeconds) {
            secondsLeft = *m_options.maxSeconds - watch.seconds();
            options.budget.maxSeconds = *secondsLeft * (msLeft > row.beforeMs ? row.beforeMs / msLeft : 1);
        }
        AclRowChoice choice{.outcome = KernelOutcome::Skipped, .detail = "no time was left"};
        if (!m_areRowsNamed && msLeft < unsearchedShare * expectedMs) {
            choice.detail = tooSmallRow;
        } else if (secondsLeft.value_or(1) > 0) {
            observer.stepped({OptimizeStep::Tune, ++number, m_areRowsNamed ? m_candidates.size() : 0,
                              row.name + " " + row.sizes, secondsLeft});
            Session& session =
                sessions.try_emplace(row.device, DeviceChoice{.device = row.device}, observer).first->second;
            choice = chooseRowSize(*work, format, session, options, stop);
        }
        msLeft -= row.beforeMs;
        m_report.searches += choice.searches;
        row.outcome = choice.outcome;
        row.detail = choice.detail;
        row.afterMs = row.beforeMs / choice.speedup;
        expectedMs -= row.beforeMs - row.afterMs;
        if (choice.outcome == KernelOutcome::Pending)
            proposals.push_back({choice.row, &row});
        observer.updated(m_report);
    }
    return proposals;
}

} // namespace ndtune
