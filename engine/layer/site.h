#pragma once

#include "engine/capture/launchnotes.h"
#include "engine/layer/rowchoice.h"

#include <atomic>
#include <cstdint>
#include <list>
#include <optional>
#include <string>

namespace ndtune::layer {

/// A copy that is wanted of one of a site's launches. One thread at a time works on it: the one that claimed it.
class CopyRequest {
public:
    /// `isSample` marks an occurrence that was asked for by its number.
    CopyRequest(std::uint64_t occurrence, bool isSample) : occurrence(occurrence), isSample(isSample), m_due(occurrence)
    {
    }

    /// Whether the caller is to copy this launch.
    bool claim(std::uint64_t launch)
    {
        std::uint64_t due = m_due;
        return due <= launch && m_due.compare_exchange_strong(due, never);
    }

    /// Asks again from that launch on. The attempts are limited, so that a program is not slowed down for ever.
    void retryFrom(std::uint64_t launch)
    {
        constexpr int maxAttempts = 12;
        if (++m_attempts < maxAttempts)
            m_due = launch;
    }

    const std::uint64_t occurrence;
    const bool isSample;
    bool hasBlankCopy = false; ///< which a later one should replace

private:
    static constexpr std::uint64_t never = UINT64_MAX;

    std::atomic<std::uint64_t> m_due;
    int m_attempts = 0;
};

/// One distinct launch, or all of a kernel's launches of similar sizes: its entry in the log, its row and its copies.
struct Site {
    const DeviceInfo* device = nullptr;
    std::optional<ProgramTag> program;
    LaunchLog::Entry entry;
    RowChoice row;                        ///< for the first of its launches; a LaunchPlan has each one's local size
    std::atomic<bool> rowRefused = false; ///< by the driver
    std::optional<LaunchNotes> notes;     ///< in a profile
    std::list<CopyRequest> copyRequests;
};

} // namespace ndtune::layer
