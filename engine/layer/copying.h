#pragma once

#include "engine/layer/layer.h"
#include "engine/layer/snapshot.h"

namespace ndtune::layer {

/// Makes a replayable copy of one launch. Where it fails, the log gets the reason.
class Copying {
public:
    /// The caller has claimed the request.
    Copying(Layer& layer, Site& site, CopyRequest& request, std::uint64_t occurrence)
        : m_layer(layer), m_site(site), m_request(request), m_occurrence(occurrence)
    {
    }

    /// Returns the events that the launch must wait for in place of `waits`.
    std::vector<cl_event> begin(cl_command_queue queue, cl_kernel handle, const Kernel& kernel,
                                const Geometry& geometry, std::span<const cl_event> waits);

    /// `launch` is null where the driver refused it. Returns an event to hold in place of the launch's, or null: what
    /// waits for that event cannot change the output before it has been read.
    cl_event end(cl_event launch);

private:
    Layer& m_layer;
    Site& m_site;
    CopyRequest& m_request;
    std::uint64_t m_occurrence;
    std::unique_ptr<Snapshot> m_snapshot;
    std::string m_failure;
    bool m_mayRetry = false;
};

} // namespace ndtune::layer
