#include "engine/program/acllink.h"

#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/shellwords.h"
#include "engine/capture/launchlog.h"
#include "engine/program/aclmarks.h"
#include "engine/table/limits.h"
#include "engine/table/tablefile.h"

#include <algorithm>
#include <filesystem>

namespace ndtune {

namespace {

/// Two marks a run would tell 4,000,000 rows apart in 22.
constexpr unsigned maxMarkedRuns = 32;
/// Where the order varies, launches can swap by chance, and each further run halves the odds that this goes unseen.
constexpr unsigned markedRunsInVaryingOrder = 8;

/// Any launch can be held up, and a whole run can take twice its usual time. The wall time
/// stays that of the run which built its kernels, as the user's own runs do.
void takeLesserTimes(ListedRun& run, const ListedRun& cold)
{
    const auto same = matchLaunches(run, cold);
    for (std::size_t index = 0; index < same.size(); ++index) {
        if (CapturedLaunch& launch = run.sequence[index]; same[index] != nullptr && same[index]->count == launch.count)
            launch.deviceMs = std::min(launch.deviceMs, same[index]->deviceMs);
    }
    run.wallSeconds = cold.wallSeconds;
}

class AclLinker {
public:
    AclLinker(const AclProgram& program, Table table, const AclLinkOptions& options, const std::stop_token& stop)
        : m_program(program), m_options(options), m_stop(stop), m_result{.table = std::move(table)}
    {
    }

    AclLinks link()
    {
        try {
            if (runFirst() && runMarked() && runCopied())
                listLinks();
        } catch (const Stopped&) {
            m_result.stopped = true;
        }
        return std::move(m_result);
    }

private:
    bool fail(std::string why, int status = 1)
    {
        m_result.failure = std::move(why);
        m_result.status = status;
        return false;
    }

    bool run(const Table& table, ListedRun& listed, const CaptureOptions& copies = {})
    {
        ++m_result.runs;
        if (m_options.beforeRun)
            m_options.beforeRun(m_result.runs);
        listed = m_program.run(table, copies, m_options.checkFiles, m_stop);
        if (m_stop.stop_requested())
            throw Stopped();
        if (listed.status == 0)
            return !listed.sequence.empty() || fail(listed.capture.whyEmpty().value_or("no kernel was launched"));
        m_result.lastOutput = listed.lastOutput;
        return fail(formatText("the program ended with status {}{}", listed.status,
                               &table == &m_result.table ? "" : " when its table had other sizes"),
                    listed.status);
    }

    bool runFirst()
    {
        ListedRun cold;
        if (!run(m_result.table, cold))
            return false;
        // ACL's tuner launches a kernel without a row at many sizes, and keeps whichever won that time.
        const auto added = m_program.rowsAddedTo(m_result.table);
        if (!added.empty()) {
            m_result.warnings.push_back(
                formatText("the program's own tuner added {} to its copy of the table", countOf(added.size())));
            putAndNameLosses(m_result.table, added);
        }
        if (!run(m_result.table, m_result.first))
            return false;
        if (added.empty())
            takeLesserTimes(m_result.first, cold);
        std::ranges::copy(m_result.first.capture.warnings, std::back_inserter(m_result.warnings));
        if (std::ranges::any_of(m_result.first.sequence, [](const auto& launch) { return launch.count > 1; }))
            m_result.warnings.push_back(formatText(
                "only the first {} launches are followed one by one, and later ones count with the first like them",
                LaunchLog::maxLaunches));
        return m_result.table.size() > 0 ||
               fail(
                   "the table has no rows, and only ACL can make their keys; run the program once with ACL's tuner on");
    }

    bool runMarked()
    {
        const std::vector<CapturedLaunch>& first = m_result.first.sequence;
        std::vector<Row> rows = m_result.table.rowsInEffect();
        std::vector<SeenLaunch> seen;
        seen.reserve(first.size());
        for (const CapturedLaunch& launch : first)
            seen.push_back({launch.kernel, launch.gws, launch.lws, launch.nonUniformGroups, launch.maxGroupSize});
        RowFinder finder(rows, seen);
        bool varies = false;
        for (unsigned done = 0; done < maxMarkedRuns && finder.contradictions() == 0; ++done) {
            if (finder.isDone() && done >= (varies ? markedRunsInVaryingOrder : m_options.leastMarkedRuns))
                break;
            const std::vector<Size3> marks = finder.nextMarks();
            Table marked = m_result.table;
            for (std::size_t row = 0; row < rows.size(); ++row)
                marked.put({rows[row].key, marks[row], rows[row].wbsm});
            ListedRun later;
            if (!run(marked, later))
                return false;
            varies = varies || !launchInSameOrder(m_result.first, later);
            std::vector<std::optional<Size3>> sizes;
            for (const CapturedLaunch* launch : matchLaunches(m_result.first, later))
                sizes.push_back(launch ? std::optional(launch->lws) : std::nullopt);
            finder.observe(marks, sizes);
        }
        if (finder.contradictions() > 0 || !finder.isDone())
            return fail(
                "the program launches in a varying order, or chooses sizes of its own that vary, so its launches "
                "cannot be linked to rows; run it on one thread and one input, with ACL's tuner off");
        if (varies)
            m_result.warnings.push_back(formatText(
                "the program launches in a varying order, so launches were matched by kernel and global size{}",
                finder.lost() == 0
                    ? ""
                    : formatText("; {} of them did not come in every run, and are not linked", finder.lost())));
        for (const auto& row : finder.rowsOfLaunches())
            m_result.keys.push_back(row ? rows[*row].key : "");
        return std::ranges::any_of(m_result.keys, [](const std::string& key) { return !key.empty(); }) ||
               fail("the program ignores the table: no launch changed with its sizes. Check that it loads {table}, and "
                    "that the keys are for this device, this network and this release of ACL");
    }

    /// Not in the first runs, whose times the copying would disturb.
    bool runCopied()
    {
        ListedRun copied;
        return m_options.capture.folder.empty() || run(m_result.table, copied, m_options.capture);
    }

    void listLinks()
    {
        TableLinks& links = m_result.links;
        const std::vector<CapturedLaunch>& sequence = m_result.first.sequence;
        links.device = sequence.front().device;
        for (const CapturedLaunch& launch : sequence) {
            links.deviceMs += launch.deviceMs;
            links.launches += launch.count;
        }
        for (const Row& row : m_result.table.rowsInEffect())
            links.rows[row.key];
        for (std::size_t index = 0; index < sequence.size(); ++index) {
            const CapturedLaunch& launch = sequence[index];
            if (m_result.keys[index].empty())
                continue;
            auto& known = links.rows[m_result.keys[index]];
            auto same = std::ranges::find_if(known, [&](const RowLaunch& other) {
                return other.kernel == launch.kernel && other.gws == launch.gws;
            });
            if (same == known.end())
                same = known.insert(same, {launch.kernel, launch.gws, 0, 0, launch.maxGroupSize});
            same->count += launch.count;
            same->share += links.deviceMs > 0 ? launch.deviceMs / links.deviceMs : 0;
            same->maxGroupSize = std::min(same->maxGroupSize, launch.maxGroupSize);
        }
    }

    const AclProgram& m_program;
    const AclLinkOptions& m_options;
    const std::stop_token& m_stop;
    AclLinks m_result;
};

} // namespace

AclLinks findAclLinks(const AclProgram& program, Table table, const AclLinkOptions& options,
                      const std::stop_token& stop)
{
    return AclLinker(program, std::move(table), options, stop).link();
}

std::optional<std::string> keepLinks(TableLinks& links, const ProgramCommand& command, const std::string& tablePath)
{
    links.command = joinShellWords(command.words);
    links.workingFolder =
        std::filesystem::absolute(command.workingFolder.empty() ? "." : command.workingFolder).lexically_normal();
    try {
        saveLinks(tablePath, links);
        return std::nullopt;
    } catch (const Error& error) {
        return formatText("the links are not kept: {}", error.what());
    }
}

AclLinks linkAclTable(const ProgramCommand& command, const std::string& tablePath, const AclLinkOptions& options,
                      const std::stop_token& stop)
{
    const Table table = readAclTable(tablePath, false);
    if (!options.capture.folder.empty())
        prepareCaptureFolder(options.capture.folder);
    AclLinks result = findAclLinks(AclProgram(command, tablePath), table, options, stop);
    std::erase_if(result.links.rows, [&](const auto& row) { return table.find(row.first, "") == nullptr; });
    if (const auto warning = result.succeeded() ? keepLinks(result.links, command, tablePath) : std::nullopt)
        result.warnings.push_back(*warning);
    return result;
}

} // namespace ndtune
