#pragma once

#include "engine/layer/layer.h"
#include "engine/layer/snapshot.h"

namespace ndtune::layer {

/// The making of a site's replayable copy, around one launch. Where it fails, the log gets the reason.
class Copying {
public:
    Copying(Layer& layer, Site& site) : m_layer(layer), m_site(site) {}

    /// Returns the events that the launch must wait for in place of `waits`.
    std::vector<cl_event> begin(cl_command_queue queue, cl_kernel handle, const Kernel& kernel,
                                const Geometry& geometry, std::span<const cl_event> waits);

    /// `launch` is null where the driver refused it. Returns an event to hold in place of the launch's, or null: what
    /// waits for that event cannot change the output before it has been read.
    cl_event end(cl_event launch);

private:
    Layer& m_layer;
    Site& m_site;
    std::unique_ptr<Snapshot> m_snapshot;
    std::string m_failure;
    bool m_mayRetry = false;
};

} // namespace ndtune::layer
