#pragma once

#include "engine/layer/arguments.h"

#include <span>

namespace ndtune::layer {

/// Reads a launch's buffers before and after it, with commands on the launch's own queue that nothing waits for.
class Snapshot {
public:
    /// Throws Error with the reason where the launch cannot be replayed.
    Snapshot(LaunchCopy copy, cl_command_queue queue, cl_kernel handle, const Kernel& kernel);
    Snapshot(const Snapshot&) = delete;
    Snapshot& operator=(const Snapshot&) = delete;
    ~Snapshot();

    /// Of the contents at one moment.
    std::uint64_t bytes() const;

    /// Enqueues the reads after the events, and returns the events that the launch must wait for. Throws Error.
    std::vector<cl_event> readBefore(std::span<const cl_event> waits);
    /// Throws Error.
    void readAfter(cl_event launch);
    /// An event that ends when every read so far has; null where there is none.
    cl_event enqueueMarker(bool hasWaitLists);

    /// Whether the driver may still write into this.
    bool isBeingRead() const;
    const LaunchCopy& copy() const { return m_copy; }

private:
    void read(const Region& region, std::string& content, std::span<const cl_event> waits);

    LaunchCopy m_copy;
    cl_command_queue m_queue;
    std::vector<Region> m_regions;
    std::vector<cl_event> m_events;
};

} // namespace ndtune::layer
