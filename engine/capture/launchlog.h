#pragma once

#include "engine/capture/capture.h"

#include <atomic>
#include <cstdint>
#include <mutex>
#include <string>
#include <vector>

namespace ndtune {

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

    /// Starts a log in a capture folder; with none it only counts. Throws Error.
    explicit LaunchLog(const std::string& captureFolder);

    struct Entry {
        std::size_t number = 0;
        Tally* tally = nullptr;
    };
    Entry add(const CapturedLaunch& launch);
    void noteNotReplayed(const Entry& entry, const std::string& why);
    void noteRefused(const Entry& entry, const std::string& why);
    /// Each text is noted once.
    void warn(const std::string& text);

    /// All of it so far, where there is no folder to read it from.
    Capture unwritten() const;

private:
    Tally* newBlock();
    void append(const std::string& line);

    mutable std::mutex m_mutex;
    std::string m_stem;
    std::size_t m_count = 0;
    std::vector<Tally*> m_blocks;
    Capture m_unwritten;
};

/// The launches in one process's log, as yet without shares or problem paths. Throws InputError.
Capture readLaunchLog(const std::string& path);

} // namespace ndtune
