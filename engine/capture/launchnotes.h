#pragma once

#include "engine/capture/launchlog.h"

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace ndtune {

/// Records how the occurrences of one distinct launch differ, in the ".notes" file beside a process's log. It writes a
/// line only for a change that matters, so the file grows with the logarithm of the launches. Safe across threads.
class LaunchNotes {
public:
    LaunchNotes(LaunchLog& log, std::size_t launch) : m_log(log), m_launch(launch) {}

    void addArguments(const ArgumentHistory& launch);
    void addDuration(std::uint64_t occurrence, std::uint64_t nanoseconds);
    /// The problem's path is relative to the capture's folder.
    void addSample(const LaunchSample& sample);

private:
    struct Durations {
        std::uint64_t first = 0;
        std::uint64_t count = 0;
        std::uint64_t nanoseconds = 0;
        std::uint64_t notedNanoseconds = 0;
    };

    LaunchLog& m_log;
    const std::size_t m_launch;
    std::mutex m_mutex;
    std::optional<ArgumentHistory> m_arguments;
    std::map<unsigned, Durations> m_durations;
};

/// Adds a process's notes to its launches, which must be in the log's order and have their counts. Notes that cannot be
/// read give a warning, and leave the arguments unknown.
void readLaunchNotes(const std::string& path, Capture& log);

} // namespace ndtune
