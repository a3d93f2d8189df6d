#include "engine/table/check.h"

#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/table/columns.h"
#include "engine/table/keyparts.h"
#include "engine/table/layout.h"
#include "engine/table/links.h"
#include "engine/table/stale.h"

#include <algorithm>

namespace ndtune {

namespace {

using Level = Finding::Level;

void checkLimits(const Row& row, const DeviceInfo& device, std::vector<Finding>& findings)
{
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (device.maxItemSizes[axis] != 0 && row.lws[axis] > device.maxItemSizes[axis]) {
            findings.push_back({Level::Error, "above_limit",
                                formatText("{} is {}, above the limit of {} on {}", "xyz"[axis], row.lws[axis],
                                           device.maxItemSizes[axis], device.name)});
            return;
        }
    }
    if (device.maxGroupSize != 0 && volume(row.lws) > device.maxGroupSize)
        findings.push_back({Level::Error, "above_limit",
                            formatText("{} is {} work-items, above the limit of {} on {}", toString(row.lws),
                                       volume(row.lws), device.maxGroupSize, device.name)});
}

void checkDivision(const Row& row, const Size3& gws, const DeviceInfo* device, std::vector<Finding>& findings)
{
    bool divides = true;
    bool fits = true;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        divides = divides && gws[axis] % row.lws[axis] == 0;
        fits = fits && row.lws[axis] <= gws[axis];
    }
    if (!fits) {
        findings.push_back({Level::Warning, "above_global",
                            formatText("{} exceeds the global size {}, so ACL leaves the choice to the driver",
                                       toString(row.lws), toString(gws))});
    } else if (!divides) {
        // A verified row was seen to launch, whether by padding or by such groups.
        const bool lacking = device && !device->nonUniformGroups && !row.verified;
        findings.push_back(
            {lacking ? Level::Warning : Level::Note, "non_uniform",
             formatText("{} does not divide the global size {}, so it needs {}", toString(row.lws), toString(gws),
                        lacking ? "non-uniform groups, which " + device->name + " lacks"
                                : "non-uniform groups or padding")});
    }
}

void checkUse(const Row& row, const TableFormat& format, const CheckContext& context, std::vector<Finding>& findings)
{
    if (const auto why = format.whyNeverLookedUp(row.key))
        findings.push_back({Level::Warning, "never_looked_up",
                            formatText("{} will never look this row up: {}", format.application, *why)});
    if (context.programHashes.voids(row.program, row.sourceHash))
        findings.push_back({Level::Warning, "voided",
                            formatText("the other cache has another md5 for {}, so its release drops this row",
                                       inQuotes(row.program))});
    const auto* launches = context.links ? context.links->launchesOf(row.key) : nullptr;
    if (!launches)
        return;
    if (launches->empty())
        findings.push_back({Level::Note, "unused", "the linked program never uses this row"});
    for (const RowLaunch& launch : *launches) {
        if (const auto why = whyAclDrops(row.lws, launch))
            findings.push_back(
                {Level::Warning, "acl_drops", *why + ", so ACL drops the size and leaves the choice to the driver"});
    }
}

} // namespace

void CheckContext::setKernels(const std::vector<KnownKernel>& kernels)
{
    m_kernels.clear();
    for (const auto& kernel : kernels)
        m_kernels[kernel.configId] = kernel;
}

const KnownKernel* CheckContext::kernelOf(std::string_view key) const
{
    const auto found = m_kernels.empty() ? m_kernels.end() : m_kernels.find(splitEnding(key).configId);
    return found == m_kernels.end() ? nullptr : &found->second;
}

std::vector<Finding> checkRow(const Table& table, std::size_t index, const CheckContext& context)
{
    const Row& row = table.row(index);
    const KnownKernel* kernel = context.kernelOf(row.key);
    const DeviceInfo* device =
        context.device && (row.device.empty() || row.device == context.device->name) ? &*context.device : nullptr;
    std::vector<Finding> findings;

    if (const std::size_t first = *table.indexOf(row.key, row.device); first != index) {
        const auto place = table.line(first) > 0 ? formatText("line {}", table.line(first)) : "an earlier row";
        findings.push_back({Level::Warning, "duplicate",
                            formatText("a duplicate without effect: {} has the key first, with {}", place,
                                       settingsText(table.row(first)))});
    }
    // The reader of an ACL file has said so already.
    if (row.key.empty() && table.layout()->text.empty())
        findings.push_back({Level::Warning, "empty_key", "the key is empty"});
    if (row.lws != driverChoice && volume(row.lws) == 0) {
        findings.push_back({Level::Error, "partial_zero",
                            toString(row.lws) + " is partly zero; write 1 for an unused dimension, or 0 for all "
                                                "three to let the driver choose"});
    } else if (row.lws != driverChoice) {
        if (device)
            checkLimits(row, *device, findings);
        const bool kernelKnowsSize = kernel && kernel->parameters == row.parameters;
        const Size3& gws = row.gws == Size3{} && kernelKnowsSize ? kernel->gws : row.gws;
        if (volume(gws) != 0 && !(kernel && kernel->padded) && !table.format().padsGlobalSize && !row.rewrite)
            checkDivision(row, gws, device, findings);
    }
    if (row.wbsm < -31 || row.wbsm > 31)
        findings.push_back({Level::Warning, "wbsm_range",
                            formatText("wbsm {} is outside -31 to 31, which most devices require", row.wbsm)});

    RowConditions now;
    if (kernel)
        now = {kernel->sourceHash, kernel->argumentsHash};
    if (device)
        now.driver = device->driver;
    if (const auto why = whyStale(row, now))
        findings.push_back({Level::Warning, "stale", "stale: " + *why});
    checkUse(row, table.format(), context, findings);

    for (auto& finding : findings)
        finding.line = table.line(index);
    std::ranges::stable_sort(findings, std::greater(), &Finding::level);
    return findings;
}

} // namespace ndtune
