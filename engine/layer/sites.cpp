#include "engine/layer/sites.h"

#include "engine/base/format.h"
#include "engine/base/rewrittenkernel.h"
#include "engine/base/text.h"
#include "engine/capture/folder.h"
#include "engine/capture/kernelpatterns.h"
#include "engine/layer/programidentity.h"
#include "engine/table/key.h"

#include <algorithm>

namespace ndtune::layer {

namespace {

/// How many sizes of a kernel with a rule are listed one by one, unless the settings say.
constexpr std::uint64_t sizesListedUnderRule = 64;
/// How many plans a kernel keeps once its sizes share sites.
constexpr std::size_t maxKeptPlans = 1024;

bool hasOtherArguments(const Row& row, const Kernel& kernel)
{
    return row.rewrite && std::ranges::any_of(row.rewrite->terms.constants, [&](const auto& constant) {
               return constant.first >= kernel.arguments.size() ||
                      kernel.arguments[constant.first].bytes != constant.second;
           });
}

} // namespace

LaunchPlan Sites::planOf(cl_kernel handle, const Kernel& kernel, cl_device_id device, const Geometry& geometry)
{
    const LaunchPlan plan = keptPlan(handle, kernel, device, geometry, false);
    if (plan.site == nullptr || plan.site->row.use != RowUse::Applied ||
        !hasOtherArguments(*plan.site->row.row, kernel))
        return plan;
    const LaunchPlan general = keptPlan(handle, kernel, device, geometry, true);
    return general.site != nullptr && general.site->row.use == RowUse::Applied ? general : plan;
}

LaunchPlan Sites::keptPlan(cl_kernel handle, const Kernel& kernel, cl_device_id device, const Geometry& geometry,
                           bool anyArguments)
{
    KernelPlans& known = *kernel.plans;
    {
        const std::lock_guard lock(known.mutex);
        if (const auto found = known.plans.find({device, geometry, anyArguments}); found != known.plans.end())
            return found->second;
    }
    const LaunchPlan plan = newPlan(handle, kernel, device, geometry, anyArguments);
    if (plan.site != nullptr || anyArguments) {
        const std::lock_guard lock(known.mutex);
        if ((plan.sharesSite || anyArguments) && known.plans.size() >= maxKeptPlans)
            known.plans.clear();
        known.plans[{device, geometry, anyArguments}] = plan;
    }
    return plan;
}

const DeviceInfo& Sites::deviceInfo(cl_device_id device)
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

std::string Sites::whyNoCopy(const CapturedLaunch& launch) const
{
    const auto& patterns = m_settings.capture.kernels;
    if (launch.use == RowUse::Applied || launch.use == RowUse::Refused)
        return "the table has a row for it";
    if (!m_settings.copies())
        return "no copies were asked for";
    if (!patterns.empty() && !matchesAnyPattern(patterns, launch.kernel))
        return "the kernel filter leaves it out";
    return {};
}

/// A capture that is added to keeps the names that it has.
ProgramTag Sites::tagToList(const ProgramIdentity& identity, const Kernel& kernel, const Geometry& geometry) const
{
    const bool isInCapture = identity.verbatimTag && m_settings.copies() &&
                             isPlainFile(formatText("{}/{}.toml", m_settings.capture.folder,
                                                    launchConfigId(kernel.name, geometry, *identity.verbatimTag)));
    return isInCapture ? *identity.verbatimTag : identity.tag;
}

void Sites::requestCopies(Site& site, const CapturedLaunch& launch, bool isKernelsFirst) const
{
    if (!launch.whyNotReplayed.empty())
        return;
    if (m_settings.samples.empty() &&
        !isPlainFile(formatText("{}/{}.toml", m_settings.capture.folder, launch.configId)))
        site.copyRequests.emplace_back(0, false);
    for (const auto& [key, occurrence] : m_settings.samples) {
        if (key == launch.key || (isKernelsFirst && key == launchKeyPattern(launch.kernel, launch.lws, launch.key)))
            site.copyRequests.emplace_back(occurrence, true);
    }
}

LaunchPlan Sites::newPlan(cl_kernel handle, const Kernel& kernel, cl_device_id device, const Geometry& geometry,
                          bool anyArguments)
{
    const DeviceInfo& info = deviceInfo(device);
    const ProgramIdentity identity = identify(*kernel.build, kernel.program.get(), device, m_settings.profiles());
    const KernelInfo kernelInfo = queryKernel(handle, device, nextInfoCalls());
    const RowChoice row = m_rows != nullptr
                              ? m_rows->choose({kernel.name, geometry, identity, kernel.build->code.optionsOn(device),
                                                info, kernelInfo, anyArguments})
                              : RowChoice{};
    const ProgramTag tag = row.program.value_or(tagToList(identity, kernel, geometry));
    CapturedLaunch launch{.configId = launchConfigId(kernel.name, geometry, tag),
                          .kernel = kernel.name,
                          .options = std::string(trimmed(kernel.build->code.optionsOn(device))),
                          .device = info.name,
                          .dimensions = geometry.dimensions,
                          .gws = geometry.gws,
                          .offset = geometry.offset,
                          .lws = geometry.lws,
                          .fromBinary = kernel.build->code.form == ProgramCode::Form::Binary,
                          .maxGroupSize = kernelInfo.maxGroupSize,
                          .use = row.use,
                          .rowLws = row.lws,
                          .ruleKey = row.byRule ? row.row->key : "",
                          .whyRefused = row.whyRefused};
    launch.nonUniformGroups = allowsNonUniformGroups(info, launch.options);
    launch.key = tableKey(launch.configId, info);
    launch.whyNotReplayed = whyNoCopy(launch);
    if (anyArguments && row.use != RowUse::Applied)
        return {};
    const auto siteName = [&] {
        return formatText("{}/{}/{}/{}/{}", launch.key, info.platform, info.name, identity.guessed, launch.ruleKey);
    };
    const std::uint64_t maxSizes = m_settings.maxSizes != 0 ? m_settings.maxSizes
                                   : row.kernelHasRule      ? sizesListedUnderRule
                                                            : UINT64_MAX;

    const std::lock_guard lock(m_mutex);
    std::uint64_t& kernelSites = m_sitesOfKernel[launchKeyPattern(launch.kernel, launch.lws, launch.key)];
    const bool hasOwnRow = row.row != nullptr && !row.byRule;
    if (kernelSites >= maxSizes && !hasOwnRow && !m_sites.contains(siteName())) {
        launch.coversSimilarSizes = true;
        launch.configId = similarSizesConfigId(kernel.name, geometry, tag);
        launch.key = tableKey(launch.configId, info);
    }
    if (const auto found = m_sites.find(siteName()); found != m_sites.end())
        return {&found->second, row.lws, launch.coversSimilarSizes};
    if (m_sites.size() >= LaunchLog::maxLaunches && row.use != RowUse::Applied) {
        m_log.warn(formatText("only a process's first {} distinct launches are listed", LaunchLog::maxLaunches));
        return {};
    }
    if (!row.warning.empty())
        m_log.warn(row.warning);
    const LaunchLog::Entry entry = m_log.add(launch);
    Site& site = m_sites[siteName()];
    site.device = &info;
    site.program = tag;
    site.entry = entry;
    site.row = row;
    if (m_settings.profiles())
        site.notes.emplace(m_log, entry.number);
    requestCopies(site, launch, kernelSites++ == 0);
    return {&site, row.lws, launch.coversSimilarSizes};
}

} // namespace ndtune::layer
