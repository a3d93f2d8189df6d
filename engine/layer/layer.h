#pragma once

#include "engine/capture/launchlog.h"
#include "engine/capture/layersettings.h"
#include "engine/layer/completions.h"
#include "engine/layer/handlemap.h"
#include "engine/layer/rowchoice.h"

namespace ndtune::layer {

/// One distinct launch. What is done about it is decided once.
struct Site {
    std::string configId;
    const DeviceInfo* device = nullptr;
    LaunchLog::Entry entry;
    RowChoice row;
    bool changesSize = false;
    std::atomic<bool> changesLaunch = false; ///< until the driver refuses the row
    std::atomic<bool> wantsCopy = false;
    std::atomic<int> copyAttempts = 0;
};

/// All that the layer knows in one process. It is never destroyed: the program may call OpenCL to its last moment.
class Layer {
public:
    explicit Layer(LayerSettings wanted);

    const LayerSettings& settings() const { return m_settings; }
    LaunchLog& log() { return *m_log; }

    /// Null for a launch that is past the limit and has no row.
    Site* siteOf(cl_kernel handle, const Kernel& kernel, cl_device_id device, const Geometry& geometry);

    HandleMap<std::shared_ptr<Build>> programs;
    HandleMap<std::shared_ptr<Kernel>> kernels;
    HandleMap<ObjectKind> objects;
    /// Events outlive their queue, so an entry stays until a new queue takes its handle.
    HandleMap<ProfiledQueue> queues;
    /// From the event that the program was given for a copied launch to the launch's own.
    HandleMap<cl_event> standIns;

    Completions timings;
    Completions copies;
    std::atomic<std::uint64_t> bytesBeingRead = 0;

private:
    Site* newSite(cl_kernel handle, const Kernel& kernel, cl_device_id device, const Geometry& geometry);
    const DeviceInfo& deviceInfo(cl_device_id device);
    std::string whyNoCopy(const CapturedLaunch& launch) const;

    LayerSettings m_settings;
    std::optional<LaunchLog> m_log;
    std::optional<RowChooser> m_rows;

    std::mutex m_mutex;
    std::map<std::string, DeviceInfo> m_devices;
    std::map<cl_device_id, const DeviceInfo*> m_wholeDevices;
    std::map<std::string, Site> m_sites;
};

/// Writes "ndtune: " and the text to standard error.
void report(const std::string& text);

} // namespace ndtune::layer
