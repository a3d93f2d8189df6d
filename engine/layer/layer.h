#pragma once

#include "engine/capture/launchlog.h"
#include "engine/capture/layersettings.h"
#include "engine/layer/completions.h"
#include "engine/layer/handlemap.h"
#include "engine/layer/sites.h"

namespace ndtune::layer {

/// All that the layer knows in one process. It is never destroyed: the program may call OpenCL to its last moment.
class Layer {
public:
    explicit Layer(LayerSettings wanted);

    const LayerSettings& settings() const { return m_settings; }
    LaunchLog& log() { return *m_log; }
    Sites& sites() { return *m_sites; }
    /// Whether each Kernel has its arguments.
    bool followsArguments() const { return m_settings.profiles() || m_hasRewrites; }

    HandleMap<std::shared_ptr<Build>> programs;
    HandleMap<std::shared_ptr<Kernel>> kernels;
    HandleMap<ArgumentObject> objects;
    /// Events outlive their queue, so an entry stays until a new queue takes its handle.
    HandleMap<ProfiledQueue> queues;
    /// From the event that the program was given for a copied launch to the launch's own.
    HandleMap<cl_event> standIns;

    Completions timings;
    Completions copies;
    std::atomic<std::uint64_t> bytesBeingRead = 0;
    /// Launches with more content are not read. It falls each time that the capture has no room for one.
    std::atomic<std::uint64_t> largestCopy = 0;

private:
    LayerSettings m_settings;
    std::optional<LaunchLog> m_log;
    std::optional<RowChooser> m_rows;
    std::optional<Sites> m_sites;
    bool m_hasRewrites = false;
};

/// Writes "ndtune: " and the text to standard error.
void report(const std::string& text);

} // namespace ndtune::layer
