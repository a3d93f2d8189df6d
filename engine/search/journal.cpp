#include "engine/search/journal.h"

#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/search/journalformat.h"

#include <algorithm>
#include <cerrno>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace ndtune {

namespace {

constexpr std::uint64_t maxJournalBytes = 1U << 30U;

[[noreturn]] void failToWrite(const std::string& path)
{
    throw Error(formatText("cannot write the journal {}: {}", path, systemMessage(errno)));
}

/// Launches that add up to the run. It keeps no place for one that gave no time, so that goes after its neighbour.
std::vector<Measurement> measurementsOf(const Run& run)
{
    std::vector<std::pair<std::uint32_t, Measurement>> placed;
    Sample neighbour;
    for (const Trial& trial : run.trials()) {
        for (const Sample& sample : trial.samples) {
            Outcome outcome{.ms = sample.ms, .checked = trial.verified && &sample == trial.samples.data()};
            outcome.stageMs = sample.stageMs;
            placed.push_back({sample.launch, {trial.configuration, sample.phase, outcome, sample.atSeconds}});
        }
        if (!trial.samples.empty())
            neighbour = trial.samples.front();
        if (trial.status == Status::Ok)
            continue;
        const bool hasTime = trial.status == Status::Wrong || trial.status == Status::Overrun;
        if (trial.samples.empty() || !hasTime) {
            const Sample& before = trial.samples.empty() ? neighbour : trial.samples.back();
            placed.push_back({before.launch, {.configuration = trial.configuration, .atSeconds = before.atSeconds}});
        }
        placed.back().second.outcome.status = trial.status;
        placed.back().second.outcome.detail = trial.detail;
    }
    std::ranges::stable_sort(placed, {}, [](const auto& each) { return each.first; });
    std::vector<Measurement> measurements;
    for (auto& each : placed)
        measurements.push_back(std::move(each.second));
    if (!measurements.empty()) {
        Outcome& first = measurements.front().outcome;
        first.buildMs = run.overheads().buildMs;
        first.firstLaunchMs = run.overheads().firstLaunchMs;
        first.transferMs = run.overheads().transferMs;
        first.checkMs = run.overheads().checkMs;
    }
    return measurements;
}

bool isSameSearch(const RunInfo& left, const RunInfo& right)
{
    return left.key == right.key && left.device.name == right.device.name &&
           left.device.driver == right.device.driver && left.sourceHash == right.sourceHash &&
           left.setupHash == right.setupHash && left.mode == right.mode && left.origin == right.origin;
}

} // namespace

JournalContent readJournal(const std::string& path)
{
    return parseJournal(readText(path, maxJournalBytes), path).content;
}

void writeJournal(const std::string& path, const std::vector<const Run*>& runs)
{
    std::string text = journalHeaderLine();
    std::uint64_t number = 0;
    for (const Run* run : runs) {
        text += journalRunLine(++number, run->info);
        for (const Measurement& measurement : measurementsOf(*run))
            text += journalLaunchLine(number, measurement);
        if (run->result)
            text += journalResultLine(number, *run->result);
    }
    replaceFile(path, text);
}

Journal::Journal(const std::string& path)
    : m_path(path), m_file(::open(path.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666))
{
    struct stat status{};
    if (!m_file || ::fstat(m_file.get(), &status) != 0)
        failToWrite(path);
    if (::flock(m_file.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        throw Error(formatText("the journal {} is in use by another search", path));

    const std::string bytes = status.st_size > 0 ? readFile(path, maxJournalBytes) : "";
    const std::string header = journalHeaderLine();
    if (header.starts_with(bytes)) {
        write(header.substr(bytes.size()));
        return;
    }
    const std::string text = decodeText(bytes, path);
    ParsedJournal parsed = parseJournal(text, path);
    if (!bytes.ends_with(text))
        throw InputError(path, 0, "a journal can only be continued in UTF-8: save it in that encoding");
    if (parsed.tornBytes > 0) {
        if (::ftruncate(m_file.get(), static_cast<off_t>(bytes.size() - parsed.tornBytes)) != 0)
            failToWrite(path);
    } else if (!text.ends_with('\n')) {
        write("\n");
    }
    m_content = std::move(parsed.content);
    m_numbers = std::move(parsed.numbers);
    m_nextNumber = parsed.nextNumber;
}

const JournalledRun* Journal::find(const RunInfo& info) const
{
    const auto found = std::find_if(m_content.runs.rbegin(), m_content.runs.rend(),
                                    [&](const JournalledRun& each) { return isSameSearch(each.run.info, info); });
    return found == m_content.runs.rend() ? nullptr : &*found;
}

void Journal::begin(const RunInfo& info, bool resume)
{
    if (const JournalledRun* earlier = resume ? find(info) : nullptr) {
        m_current = static_cast<std::size_t>(earlier - m_content.runs.data());
        write(journalResumeLine(m_numbers[m_current], info.budget));
        m_content.runs[m_current].run.info.budget = info.budget;
        m_content.runs[m_current].run.result.reset();
        return;
    }
    write(journalRunLine(m_nextNumber, info));
    m_current = m_content.runs.size();
    m_numbers.push_back(m_nextNumber++);
    m_content.runs.emplace_back().run.info = info;
}

void Journal::append(const Measurement& measurement)
{
    write(journalLaunchLine(m_numbers.at(m_current), measurement));
    m_content.runs[m_current].run.add(measurement);
    m_content.runs[m_current].measurements.push_back(measurement);
}

void Journal::end(const Result& result)
{
    write(journalResultLine(m_numbers.at(m_current), result));
    m_content.runs[m_current].run.result = result;
}

void Journal::write(const std::string& lines)
{
    if (!writeAll(m_file.get(), lines))
        failToWrite(m_path);
}

} // namespace ndtune
