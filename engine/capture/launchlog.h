#pragma once

#include "engine/capture/capture.h"

#include <atomic>
#include <cstdint>
#include <functional>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

namespace ndtune {

inline constexpr std::uint64_t maxLogBytes = std::uint64_t{256} << 20;

/// The counters of one distinct launch, as they lie in a ".counts" file.
struct Tally {
    std::atomic<std::uint64_t> launches;
    std::atomic<std::uint64_t> changed;
    std::atomic<std::uint64_t> timed;
    std::atomic<std::uint64_t> deviceNs;
};

/// What one process records: a line for each distinct launch, and counters in a mapped file, so that a repeated launch
/// costs no system call and a crash loses nothing. It keeps no descriptor, which the program might close and reuse.
/// Safe across threads. The counters are never unmapped, since the program's threads may outlive anything.
class LaunchLog {
public:
    static constexpr std::size_t maxLaunches = 65'536;

    /// Starts a log in a capture folder; with none it only counts. `onFailure` hears of the first write that fails.
    /// Throws Error.
    explicit LaunchLog(const std::string& captureFolder, std::function<void(const std::string&)> onFailure = {});

    struct Entry {
        std::size_t number = 0;
        Tally* tally = nullptr;
    };
    Entry add(const CapturedLaunch& launch);
    /// An entry of its own for a further launch of that one. Past the limit, the same entry.
    Entry addRepeat(const Entry& first);
    void noteNotReplayed(const Entry& entry, const std::string& why);
    void noteRefused(const Entry& entry, const std::string& why);
    /// Each text is noted once.
    void warn(const std::string& text);

    /// For LaunchNotes.
    void appendNote(const std::string& line);

    /// All of it so far, where there is no folder to read it from.
    Capture unwritten() const;

private:
    Entry newEntry();
    Tally* newBlock();
    void append(const std::string& line, std::string_view ending = ".jsonl");
    void reportFailure(int errorNumber);

    mutable std::mutex m_mutex;
    std::function<void(const std::string&)> m_onFailure;
    std::string m_stem;
    std::size_t m_count = 0;
    std::vector<Tally*> m_blocks;
    bool m_failed = false;
    Capture m_unwritten;
};

/// The launches in one process's log, as yet without shares or problem paths. Throws InputError.
Capture readLaunchLog(const std::string& path);

} // namespace ndtune
