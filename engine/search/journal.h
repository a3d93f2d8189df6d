#pragma once

#include "engine/base/files.h"
#include "engine/search/run.h"

#include <array>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace ndtune {

/// A run with the launches that made it, in order.
struct JournalledRun {
    Run run;
    std::vector<Measurement> measurements;
};

struct JournalContent {
    std::vector<JournalledRun> runs;
    std::vector<std::string> warnings; ///< what was dropped from a damaged file, with its line
};

/// Opens as much as is whole. Throws InputError for a file that is no journal, or one of a newer version.
JournalContent readJournal(const std::string& path);

/// The launches that rebuild the run. A run does not store when a launch without a time was made, so such a launch is
/// placed after the previous trial's first.
std::vector<Measurement> measurementsOf(const Run& run);

/// Replaces the file with a journal of these runs.
void writeJournal(const std::string& path, const std::vector<const Run*>& runs);

/// Appends to a journal, which it creates if need be and holds against other writers. Failures throw Error.
class Journal {
public:
    explicit Journal(const std::string& path);

    /// What was dropped from the file as it was found.
    const std::vector<std::string>& warnings() const { return m_content.warnings; }

    /// The file's latest run of the same search (key, device, hashes, mode and origin), finished or not.
    const JournalledRun* find(const RunInfo& info) const;

    /// Starts a run. With `resume` it continues the one that `find` gives.
    void begin(const RunInfo& info, bool resume);
    /// The line has reached the system when this returns, so a killed process cannot lose it.
    void append(const Measurement& measurement);
    void end(const Result& result);

private:
    friend class JournalCache;
    /// Device, inode, size and time of the last change.
    using FileStamp = std::array<std::int64_t, 5>;

    /// Opens and locks the file, and reads it unless it is as `release` left it.
    void acquire();
    void release();
    void read(bool empty);
    FileStamp stamp() const;
    void write(const std::string& lines);

    std::string m_path;
    Descriptor m_file;
    JournalContent m_content;
    std::vector<std::uint64_t> m_numbers; ///< of each run, as its lines give it
    std::uint64_t m_nextNumber = 1;
    std::size_t m_current = 0;
    std::multimap<std::string, std::size_t> m_runsByKey;
    FileStamp m_released{};
    bool m_writeFailed = false; ///< the file may then end in part of a line
};

/// Keeps a journal's content in memory between searches, so that many targets do not each parse the whole file.
class JournalCache {
public:
    /// The file is locked until the pointer goes. It is read again only if something else has changed it.
    std::shared_ptr<Journal> open(const std::string& path);

private:
    std::shared_ptr<Journal> m_journal;
};

} // namespace ndtune
