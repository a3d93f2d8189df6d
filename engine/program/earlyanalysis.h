#pragma once

#include "engine/base/device.h"

#include <atomic>
#include <string>
#include <thread>
#include <vector>

namespace ndtune {

/// Has the analyser read and trace captured launches in the background, so that their searches find the answers in its
/// cache. It would disturb the times of a CPU device. Destroying it stops the work.
class EarlyAnalysis {
public:
    struct Launch {
        std::string problemPath;
        DeviceInfo device;
    };

    /// The launches are taken in order.
    explicit EarlyAnalysis(std::vector<Launch> launches);

private:
    std::vector<Launch> m_launches;
    std::atomic<std::size_t> m_next = 0;
    std::vector<std::jthread> m_workers;
};

} // namespace ndtune
