#include "engine/layer/rowchoice.h"

#include "engine/base/format.h"
#include "engine/space/launchrules.h"
#include "engine/table/keyparts.h"

namespace ndtune::layer {

namespace {

std::optional<std::string> whyRefused(const Row& row, const CapturedLaunch& launch, bool guessed,
                                      const DeviceInfo& device, const KernelInfo& kernel)
{
    if (!row.parameters.empty())
        return "the row has compile-time parameters, and the program builds its own kernels";
    if (row.gws != Size3{} && row.gws != launch.gws)
        return "the row was measured at the global size " + toString(row.gws);
    if (row.lws == launch.lws)
        return std::nullopt;
    // A kernel can depend on the size that its program gives without saying so, and then go wrong silently.
    if (launch.lws != driverChoice) {
        if (!row.verified)
            return "the program chose its own size, which only a verified row may replace";
        if (!row.overridesProgram)
            return "the program chose its own size; opt in with 'ndtune table override'";
        if (guessed)
            return "the program chose its own size, and its binary may not come from the source that was verified; "
                   "clear the program's cache of binaries";
    }
    LaunchRules rules = launchRules(device, kernel, launch.gws);
    rules.mayExceedKernelLimit = row.aboveKernelLimit;
    rules.nonUniformGroups = allowsNonUniformGroups(device, launch.options);
    return whyIllegal(rules, row.lws);
}

} // namespace

RowChooser::RowChooser(Table table) : m_table(std::move(table))
{
    for (const Row& row : m_table.rowsInEffect()) {
        if (const auto key = parseLaunchKey(row.key)) {
            m_keys[key->withoutProgram].emplace(row.key, key->program);
            m_configIds.emplace(splitEnding(row.key).configId);
        }
    }
}

/// A table can come from a machine that saw the source to one that has only cached binaries, or the other way round.
const Row* RowChooser::rowOfSameProgram(const std::string& key, const std::string& device) const
{
    const auto parts = parseLaunchKey(key);
    const auto others = parts ? m_keys.find(parts->withoutProgram) : m_keys.end();
    if (others == m_keys.end())
        return nullptr;
    std::vector<const Row*> rows;
    for (const auto& [otherKey, program] : others->second) {
        const Row* row = m_table.find(otherKey, device);
        if (row != nullptr && program.mayBeSameProgram(parts->program))
            rows.push_back(row);
    }
    return rows.size() == 1 ? rows[0] : nullptr;
}

RowChoice RowChooser::choose(const CapturedLaunch& launch, bool guessed, const DeviceInfo& device,
                             const KernelInfo& kernel) const
{
    const Row* row = m_table.find(launch.key, device.name);
    if (row == nullptr) {
        row = rowOfSameProgram(launch.key, device.name);
        guessed = true;
    }
    if (row == nullptr && m_configIds.contains(launch.configId))
        return {.use = RowUse::Missed,
                .warning = formatText("some launches have a row only for another device; this program runs on {} ({})",
                                      device.name, splitEnding(launch.key).device())};
    if (row == nullptr)
        return {RowUse::Missed};
    if (const auto why = whyRefused(*row, launch, guessed, device, kernel))
        return {RowUse::Refused, row->lws, 0, *why};
    RowChoice choice{RowUse::Applied, row->lws, device.batchSizeModifier ? row->wbsm : 0};
    if (!row->driver.empty() && row->driver != device.driver)
        choice.warning = formatText("the table has stale rows: they were measured with driver {}, and {} has {}",
                                    row->driver, device.name, device.driver);
    return choice;
}

} // namespace ndtune::layer
