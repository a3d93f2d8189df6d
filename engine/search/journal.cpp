#include "engine/search/journal.h"

#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/search/journalformat.h"

#include <algorithm>
#include <cerrno>
#include <utility>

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

bool isSameSearch(const RunInfo& left, const RunInfo& right)
{
    return left.key == right.key && left.device.name == right.device.name &&
           left.device.driver == right.device.driver && left.sourceHash == right.sourceHash &&
           left.setupHash == right.setupHash && left.mode == right.mode && left.origin == right.origin;
}

} // namespace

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

Journal::Journal(const std::string& path) : m_path(path)
{
    acquire();
}

Journal::FileStamp Journal::stamp() const
{
    struct stat status{};
    if (::fstat(m_file.get(), &status) != 0)
        return {};
    return {static_cast<std::int64_t>(status.st_dev), static_cast<std::int64_t>(status.st_ino), status.st_size,
            status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
}

void Journal::acquire()
{
    Descriptor file(::open(m_path.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
    if (!file)
        failToWrite(m_path);
    if (::flock(file.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        throw Error(formatText("the journal {} is in use by another search", m_path));
    m_file = std::move(file);
    m_content.warnings.clear();
    if (m_released == FileStamp{} || stamp() != m_released)
        read(::lseek(m_file.get(), 0, SEEK_END) <= 0);
}

void Journal::release()
{
    m_released = std::exchange(m_writeFailed, false) ? FileStamp{} : stamp();
    m_file = Descriptor();
}

void Journal::read(bool empty)
{
    m_content = {};
    m_numbers.clear();
    m_runsByKey.clear();
    m_nextNumber = 1;
    const std::string bytes = empty ? "" : readFile(m_path, maxJournalBytes);
    const std::string header = journalHeaderLine();
    if (header.starts_with(bytes)) {
        write(header.substr(bytes.size()));
        return;
    }
    const std::string text = decodeText(bytes, m_path);
    ParsedJournal parsed = parseJournal(text, m_path);
    if (!bytes.ends_with(text))
        throw InputError(m_path, 0, "a journal can only be continued in UTF-8: save it in that encoding");
    if (parsed.tornBytes > 0) {
        if (::ftruncate(m_file.get(), static_cast<off_t>(bytes.size() - parsed.tornBytes)) != 0)
            failToWrite(m_path);
    } else if (!text.ends_with('\n')) {
        write("\n");
    }
    m_content = std::move(parsed.content);
    m_numbers = std::move(parsed.numbers);
    m_nextNumber = parsed.nextNumber;
    for (std::size_t index = 0; index < m_content.runs.size(); ++index)
        m_runsByKey.emplace(m_content.runs[index].run.info.key, index);
}

const JournalledRun* Journal::find(const RunInfo& info) const
{
    const JournalledRun* latest = nullptr;
    for (auto [entry, end] = m_runsByKey.equal_range(info.key); entry != end; ++entry) {
        if (isSameSearch(m_content.runs[entry->second].run.info, info))
            latest = &m_content.runs[entry->second];
    }
    return latest;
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
    m_runsByKey.emplace(info.key, m_current);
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
    if (!writeAll(m_file.get(), lines)) {
        m_writeFailed = true;
        failToWrite(m_path);
    }
}

std::shared_ptr<Journal> JournalCache::open(const std::string& path)
{
    // The cache holds nothing while the file is opened, so that a failure leaves neither a lock nor stale content.
    std::shared_ptr<Journal> journal = std::move(m_journal);
    if (journal && journal->m_path == path)
        journal->acquire();
    else
        journal = std::make_shared<Journal>(path);
    m_journal = journal;
    return {journal.get(), [journal](Journal*) { journal->release(); }};
}

} // namespace ndtune
