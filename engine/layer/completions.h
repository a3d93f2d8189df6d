#pragma once

#include "engine/layer/next.h"

#include <atomic>
#include <functional>
#include <list>
#include <mutex>

namespace ndtune::layer {

/// Work that waits for commands to end. It is done on the program's threads as they call OpenCL: nothing ever waits
/// for the device, which could deadlock on a user event, and what the program has seen end is on disk if it crashes.
class Completions {
public:
    using Work = std::function<void(cl_event, bool succeeded)>;

    /// Takes over one hold on the event.
    void add(cl_event event, Work work);
    std::size_t size() const { return m_size; }

    /// Does the work of what has ended, oldest first, until it has passed `patience` commands that have not.
    void collect(std::size_t patience);
    /// For when the program exits: also lets other threads finish the work that they have begun.
    void collectAll();
    /// Also gives the driver a moment: some mark a command complete only after a later one was seen to end.
    void collectLate();

private:
    struct Waiting {
        cl_event event;
        Work work;
    };

    std::mutex m_mutex;
    std::list<Waiting> m_waiting;
    std::atomic<std::size_t> m_size = 0;
    std::atomic<int> m_collectors = 0;
};

} // namespace ndtune::layer
