#include "engine/layer/layer.h"

#include "engine/base/files.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/capture/folder.h"
#include "engine/layer/programidentity.h"
#include "engine/table/key.h"
#include "engine/table/tablefile.h"

#include <algorithm>

#include <fnmatch.h>
#include <unistd.h>

namespace ndtune::layer {

void report(const std::string& text)
{
    writeAll(STDERR_FILENO, "ndtune: " + printable(text) + "\n");
}

Layer::Layer(LayerSettings wanted) : m_settings(std::move(wanted))
{
    std::string& folder = m_settings.capture.folder;
    try {
        if (!folder.empty())
            prepareCaptureFolder(folder);
        m_log.emplace(folder);
    } catch (const Error& error) {
        report(formatText("{}; nothing is captured", error.what()));
        folder.clear();
        m_log.emplace(folder);
    }
    if (m_settings.table.empty())
        return;
    try {
        m_rows.emplace((m_settings.copies() ? readTableOrNew : readTable)(m_settings.table, nullptr));
    } catch (const Error& error) {
        report(formatText("{}; the program runs without the table", error.what()));
        m_settings.table.clear();
    }
}

Site* Layer::siteOf(cl_kernel handle, const Kernel& kernel, cl_device_id device, const Geometry& geometry)
{
    KernelSites& known = *kernel.sites;
    {
        const std::lock_guard lock(known.mutex);
        if (const auto found = known.sites.find({device, geometry}); found != known.sites.end())
            return found->second;
    }
    Site* site = newSite(handle, kernel, device, geometry);
    if (site != nullptr) {
        const std::lock_guard lock(known.mutex);
        known.sites[{device, geometry}] = site;
    }
    return site;
}

const DeviceInfo& Layer::deviceInfo(cl_device_id device)
{
    {
        const std::lock_guard lock(m_mutex);
        if (const auto found = m_wholeDevices.find(device); found != m_wholeDevices.end())
            return *found->second;
    }
    const DeviceInfo info = queryDevice(device, nextInfoCalls());
    // A sub-device's handle can be released and come back as another's.
    const bool isWhole = queryValue<cl_device_id>(next.clGetDeviceInfo, device, CL_DEVICE_PARENT_DEVICE) == nullptr;
    const std::lock_guard lock(m_mutex);
    const DeviceInfo& kept =
        m_devices.try_emplace(formatText("{}/{}/{}", info.platform, info.name, info.computeUnits), info).first->second;
    if (isWhole)
        m_wholeDevices[device] = &kept;
    return kept;
}

std::string Layer::whyNoCopy(const CapturedLaunch& launch) const
{
    const auto& patterns = m_settings.capture.kernels;
    const auto matches = [&](const std::string& pattern) {
        return ::fnmatch(pattern.c_str(), launch.kernel.c_str(), 0) == 0;
    };
    if (launch.use == RowUse::Applied || launch.use == RowUse::Refused)
        return "the table has a row for it";
    if (!m_settings.copies())
        return "no copies were asked for";
    if (!patterns.empty() && std::ranges::none_of(patterns, matches))
        return "the kernel filter leaves it out";
    return {};
}

Site* Layer::newSite(cl_kernel handle, const Kernel& kernel, cl_device_id device, const Geometry& geometry)
{
    const DeviceInfo& info = deviceInfo(device);
    const auto program = queryValue<cl_program>(next.clGetKernelInfo, handle, CL_KERNEL_PROGRAM);
    const ProgramIdentity identity = identify(*kernel.build, program, device, m_settings.copies());
    CapturedLaunch launch{.configId = launchConfigId(kernel.name, geometry, identity.tag),
                          .kernel = kernel.name,
                          .options = std::string(trimmed(kernel.build->code.optionsOn(device))),
                          .device = info.name,
                          .dimensions = geometry.dimensions,
                          .gws = geometry.gws,
                          .offset = geometry.offset,
                          .lws = geometry.lws};
    launch.key = tableKey(launch.configId, info);
    const RowChoice row =
        m_rows ? m_rows->choose(launch, identity.guessed, info, queryKernel(handle, device, nextInfoCalls()))
               : RowChoice{};
    launch.use = row.use;
    launch.rowLws = row.lws;
    launch.whyRefused = row.whyRefused;
    launch.whyNotReplayed = whyNoCopy(launch);

    const std::string name = formatText("{}/{}/{}/{}", launch.key, info.platform, info.name, identity.guessed);
    const std::lock_guard lock(m_mutex);
    if (const auto found = m_sites.find(name); found != m_sites.end())
        return &found->second;
    if (m_sites.size() >= LaunchLog::maxLaunches && row.use != RowUse::Applied) {
        m_log->warn(formatText("only a process's first {} distinct launches are listed", LaunchLog::maxLaunches));
        return nullptr;
    }
    if (!row.warning.empty())
        m_log->warn(row.warning);
    const LaunchLog::Entry entry = m_log->add(launch);
    Site& site = m_sites[name];
    site.entry = entry;
    site.device = &info;
    site.changesSize = row.use == RowUse::Applied && row.lws != geometry.lws;
    site.changesLaunch = site.changesSize || row.wbsm != 0;
    site.configId = launch.configId;
    site.row = row;
    site.wantsCopy = launch.whyNotReplayed.empty() &&
                     !isPlainFile(formatText("{}/{}.toml", m_settings.capture.folder, launch.configId));
    return &site;
}

} // namespace ndtune::layer
