#pragma once

#include "engine/capture/layersettings.h"
#include "engine/layer/site.h"

#include <map>
#include <mutex>
#include <optional>
#include <string>

namespace ndtune::layer {

/// Finds each launch's site, and makes the new ones. Safe across threads.
class Sites {
public:
    /// `rows` is null without a table. All three must outlive this.
    Sites(const LayerSettings& settings, LaunchLog& log, const RowChooser* rows)
        : m_settings(settings), m_log(log), m_rows(rows)
    {
    }

    /// Its site is null for a launch that is past the log's limit and has no row.
    LaunchPlan planOf(cl_kernel handle, const Kernel& kernel, cl_device_id device, const Geometry& geometry);

private:
    LaunchPlan keptPlan(cl_kernel handle, const Kernel& kernel, cl_device_id device, const Geometry& geometry,
                        bool anyArguments);
    LaunchPlan newPlan(cl_kernel handle, const Kernel& kernel, cl_device_id device, const Geometry& geometry,
                       bool anyArguments);
    const DeviceInfo& deviceInfo(cl_device_id device);
    ProgramTag tagToList(const ProgramIdentity& identity, const Kernel& kernel, const Geometry& geometry) const;
    std::string whyNoCopy(const CapturedLaunch& launch) const;
    void requestCopies(Site& site, const CapturedLaunch& launch, bool isKernelsFirst) const;

    const LayerSettings& m_settings;
    LaunchLog& m_log;
    const RowChooser* m_rows;

    std::mutex m_mutex;
    std::map<std::string, DeviceInfo> m_devices;
    std::map<cl_device_id, const DeviceInfo*> m_wholeDevices;
    std::map<std::string, Site> m_sites;
    std::map<std::string, std::uint64_t> m_sitesOfKernel; ///< by launchKeyPattern
};

} // namespace ndtune::layer
