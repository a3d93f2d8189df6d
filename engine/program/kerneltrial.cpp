#include "engine/program/kerneltrial.h"

#include "engine/base/format.h"
#include "engine/capture/comparedtime.h"
#include "engine/program/generalise.h"
#include "engine/table/edits.h"
#include "engine/table/rulelookup.h"
#include "engine/table/sizerule.h"

#include <algorithm>
#include <memory>

namespace ndtune {

namespace {

/// Two searches of one kernel differ by about this much by chance.
constexpr double clearlyBetter = 1.05;

double replaySpeedup(const Row& row)
{
    return row.timeMs > 0 ? row.baselineMs / row.timeMs : 0;
}

bool isLaunched(const KernelProfile& kernel, const Row& row)
{
    return std::ranges::count(kernel.launches, row.key, &CapturedLaunch::key) != 0;
}

/// Whether the row has a rule, and was measured at a size that the program launches.
bool isForLaunchedSize(const KernelProfile& kernel, const Row& row)
{
    return row.rule && std::ranges::count(kernel.launches, row.gws, &CapturedLaunch::gws) != 0;
}

void removeRow(Table& table, const Row& row)
{
    if (const auto index = table.indexOf(row.key, row.device))
        table.apply(patchToRemove(table, {*index}));
}

} // namespace

KernelTrial::KernelTrial(const KernelProfile& profile, KernelReport& report, std::vector<Proposal> proposals,
                         const Table& table)
    : m_profile(&profile), m_report(&report), m_proposals(std::move(proposals))
{
    for (std::size_t index = 0; index < table.size(); ++index) {
        const Row& row = table.row(index);
        if ((row.device.empty() || row.device == profile.device) &&
            (matchesKeyPattern(profile.keys, row.key) || (row.rule && row.rule->keys == profile.keys) ||
             isLaunched(profile, row)))
            m_tableRows.push_back(row);
    }
    m_usesTableRows = !m_tableRows.empty();
    std::erase_if(m_proposals, [&](const Proposal& proposal) {
        const Row& row = proposal.rows.front();
        const Row* old = table.find(row.key, row.device);
        return old != nullptr && old->rule && old->driver == row.driver &&
               replaySpeedup(*old) > clearlyBetter * replaySpeedup(row);
    });
    if (m_proposals.empty() && report.outcome == KernelOutcome::Pending) {
        report.outcome = KernelOutcome::NoGain;
        report.detail = "nothing beat the table's own row";
    }
}

void KernelTrial::applyTo(Table& table) const
{
    const std::vector<Row> proposed = m_proposals.empty() ? std::vector<Row>() : m_proposals.front().rows;
    for (Row row : m_tableRows) {
        const bool isOwn = isLaunched(*m_profile, row) || isForLaunchedSize(*m_profile, row);
        const bool isReplaced = row.rule && std::ranges::count(proposed, row.gws, &Row::gws) != 0;
        if (isOwn && (isReplaced || !m_usesTableRows)) {
            removeRow(table, row);
        } else if (row.rule && !m_usesTableRows) {
            // A row for another size was measured there, and still serves that size.
            SizeRule rule = *row.rule;
            for (const CapturedLaunch& launch : m_profile->launches)
                rule = volume(row.gws) != 0 ? ruleWithout(rule, row.gws, launch.gws) : rule;
            if (m_tableRowsAreWrong)
                rule.minGws = rule.maxGws = row.gws;
            row.rule = volume(row.gws) != 0 ? std::make_shared<const SizeRule>(rule) : nullptr;
            table.put(row);
        }
    }
    for (const Row& row : proposed)
        table.put(row);
}

void KernelTrial::removeFrom(Table& table) const
{
    for (const Row& row : m_tableRows)
        removeRow(table, row);
}

bool KernelTrial::judge(const ComparedTime& time, bool isChanged, const std::string& whyUnchanged)
{
    if (time.withoutMeanMs > 0)
        m_report->beforeMs = m_report->afterMs = time.withoutMeanMs;
    if (!hasRows())
        return true;
    // A gain that was shown once is not asked for again in every round, or noise would drop it in the end.
    if (time.verdict == TimeVerdict::Slower || (isOpen() && !showsGain(time))) {
        // A proposal that promises no more than this one gave would not show a gain either.
        if (isChanged && m_proposals.size() > 1 && m_proposals[1].expectedMs * time.speedup >= m_profile->deviceMs)
            m_proposals.resize(1);
        drop(KernelOutcome::NotConfirmed,
             !isChanged ? "changed no launch" + whyUnchanged
             : time.verdict == TimeVerdict::Slower
                 ? formatText("was {:.2f}x slower in the program", 1 / time.speedup)
                 : formatText("showed no clear gain in the program ({:.2f}x, {:.2f} to {:.2f})", time.speedup,
                              time.speedupInterval[0], time.speedupInterval[1]));
        return false;
    }
    m_isConfirmed = m_isConfirmed || showsGain(time);
    if (!m_isConfirmed)
        return true;
    m_report->outcome = KernelOutcome::Faster;
    m_report->afterMs = time.withMeanMs;
    m_report->rows = m_proposals.empty() ? m_tableRows : m_proposals.front().rows;
    m_report->detail = (m_proposals.empty() ? "the rows that the table had" : m_proposals.front().change) +
                       (m_whyDropped.empty() ? "" : "; " + m_whyDropped);
    return true;
}

void KernelTrial::drop(KernelOutcome outcome, const std::string& reason)
{
    if (m_proposals.empty()) {
        m_usesTableRows = false;
        m_tableRowsAreWrong = outcome == KernelOutcome::ChangedOutput;
        m_whyDropped = "the table's own row " + reason + ", and no longer serves this size";
    } else {
        m_whyDropped = m_proposals.front().change + " " + reason;
        m_proposals.erase(m_proposals.begin());
    }
    m_isConfirmed = false;
    m_report->outcome = m_proposals.empty() ? outcome : KernelOutcome::Pending;
    m_report->detail = m_whyDropped;
    m_report->afterMs = m_report->beforeMs;
    m_report->rows.clear();
}

} // namespace ndtune
