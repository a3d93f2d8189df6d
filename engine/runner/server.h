#pragma once

#include "engine/runner/watchdog.h"

#include <map>

namespace ndtune {

/// Answers a tuner's requests with a harness.
class Server {
public:
    Server(Channel& channel, Watchdog& watchdog) : m_channel(channel), m_watchdog(watchdog) {}

    /// Returns when the tuner has closed the stream.
    void serve();

private:
    std::optional<Reply> handle(message::ListDevices& request);
    std::optional<Reply> handle(message::SendFile& request);
    std::optional<Reply> handle(message::Open& request);
    std::optional<Reply> handle(message::Describe& request);
    std::optional<Reply> handle(message::LaunchBatch& request);
    std::optional<Reply> handle(message::Inspect& request);
    std::optional<Reply> handle(message::RunPass& request);
    std::optional<Reply> handle(message::RunProbe& request);
    DeviceHarness& harness();
    void select(const message::Selection& selection);

    Channel& m_channel;
    Watchdog& m_watchdog;
    std::map<std::string, FileStore::File> m_files;
    std::optional<DeviceHarness> m_harness;
    std::uint64_t m_device = 0;
    std::uint64_t m_selection = 0;
};

} // namespace ndtune
