#include "engine/layer/rowchoice.h"

#include "engine/base/format.h"
#include "engine/base/rewrittenkernel.h"
#include "engine/layer/rewrittenlaunch.h"
#include "engine/space/launchrules.h"
#include "engine/table/key.h"
#include "engine/table/keyparts.h"
#include "engine/table/stale.h"

#include <vector>

namespace ndtune::layer {

namespace {

std::string keyWith(const RowQuery& launch, const Geometry& geometry, const ProgramTag& program)
{
    return tableKey(launchConfigId(launch.kernel, geometry, program), launch.device);
}

/// `guessed` says that the program may not be the one that the row was measured with.
std::optional<std::string> whyRefused(const Row& row, const Size3& lws, const RowQuery& launch, bool guessed)
{
    const Geometry& geometry = launch.geometry;
    if (!row.parameters.empty())
        return "the row has compile-time parameters, and the program builds its own kernels";
    if (auto why = row.rewrite ? whyRewriteRefused(*row.rewrite, launch) : std::nullopt; why || takesAnyGlobalSize(row))
        return why;
    if (lws == geometry.lws)
        return std::nullopt;
    // A kernel can depend on the size that its program gives without saying so, and then go wrong silently.
    if (geometry.lws != driverChoice) {
        if (!row.verified)
            return "the program chose its own size, which only a verified row may replace";
        if (!row.overridesProgram)
            return "the program chose its own size; opt in with 'ndtune table override'";
        if (guessed)
            return "the program chose its own size, and its binary may not come from the source that was verified; "
                   "clear the program's cache of binaries";
    }
    LaunchRules rules = launchRules(launch.device, launch.kernelInfo, geometry.gws);
    rules.mayExceedKernelLimit = row.aboveKernelLimit;
    rules.nonUniformGroups = allowsNonUniformGroups(launch.device, launch.options);
    return whyIllegal(rules, lws);
}

RowChoice useRow(const Row& row, const Size3& lws, const RowQuery& launch, bool guessed)
{
    if (const auto why = whyRefused(row, lws, launch, guessed))
        return {.use = RowUse::Refused, .row = &row, .lws = lws, .whyRefused = *why};
    const DeviceInfo& device = launch.device;
    RowChoice choice{.use = RowUse::Applied, .row = &row, .lws = lws, .wbsm = device.batchSizeModifier ? row.wbsm : 0};
    if (whyStale(row, {.driver = device.driver}))
        choice.warning = formatText("the table has stale rows: they were measured with driver {}, and {} has {}",
                                    row.driver, device.name, device.driver);
    return choice;
}

RowChoice useOwnRow(const Row& row, const RowQuery& launch, bool guessed)
{
    if (row.gws == Size3{} || row.gws == launch.geometry.gws)
        return useRow(row, row.lws, launch, guessed);
    return {.use = RowUse::Refused,
            .row = &row,
            .lws = row.lws,
            .whyRefused = "the row was measured at the global size " + toString(row.gws)};
}

} // namespace

RowChooser::RowChooser(Table table) : m_table(std::move(table)), m_rules(m_table)
{
    for (const Row& row : m_table.rowsInEffect()) {
        if (const auto key = parseLaunchKey(row.key)) {
            m_keys[key->withoutProgram].emplace(row.key, key->program);
            m_configIds.emplace(splitEnding(row.key).configId);
            if (row.rule)
                m_rulePrograms.emplace(key->program.text(), key->program);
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

RowChoice RowChooser::chooseByRule(const RowQuery& launch) const
{
    // A rule holds at any offset.
    Geometry geometry = launch.geometry;
    geometry.offset = {};
    const ProgramTag& own = launch.identity.tag;
    std::vector<std::string> keys;
    if (!m_rules.empty() && m_rules.covers(keyWith(launch, geometry, own)))
        keys.push_back(keyWith(launch, geometry, own));
    const bool isOwn = !keys.empty();
    for (const auto& [text, program] : m_rulePrograms) {
        if (!isOwn && program.mayBeSameProgram(own) && m_rules.covers(keyWith(launch, geometry, program)))
            keys.push_back(keyWith(launch, geometry, program));
    }
    const RowChoice missed{.use = RowUse::Missed, .kernelHasRule = keys.size() == 1};
    const UsableRewrites usable = launch.anyArguments ? UsableRewrites::WithoutConstants : UsableRewrites::All;
    const Row* row = missed.kernelHasRule ? m_rules.find(keys[0], launch.device.name, geometry.gws, usable) : nullptr;
    if (row == nullptr)
        return missed;
    const auto lws = localSizeByRule(*row, geometry.gws, allowsNonUniformGroups(launch.device, launch.options));
    RowChoice choice = lws ? useRow(*row, *lws, launch, launch.identity.guessed || !isOwn) : missed;
    if (choice.use != RowUse::Applied)
        return missed;
    choice.byRule = choice.kernelHasRule = true;
    return choice;
}

std::string RowChooser::whyMissed(const RowQuery& launch, const std::string& key) const
{
    if (m_configIds.contains(std::string(splitEnding(key).configId)))
        return formatText("some launches have a row only for another device; this program runs on {} ({})",
                          launch.device.name, splitEnding(key).device());
    if (const auto parts = parseLaunchKey(key); parts && m_keys.contains(parts->withoutProgram))
        return formatText("{} has a row only for another source or other build options", launch.kernel);
    return {};
}

RowChoice RowChooser::choose(const RowQuery& launch) const
{
    if (launch.anyArguments)
        return chooseByRule(launch);
    const ProgramIdentity& identity = launch.identity;
    const std::string& device = launch.device.name;
    const std::string key = keyWith(launch, launch.geometry, identity.tag);
    if (const Row* row = m_table.find(key, device))
        return useOwnRow(*row, launch, identity.guessed);
    if (const Row* row = identity.verbatimTag
                             ? m_table.find(keyWith(launch, launch.geometry, *identity.verbatimTag), device)
                             : nullptr) {
        RowChoice choice = useOwnRow(*row, launch, identity.guessed);
        choice.program = identity.verbatimTag;
        return choice;
    }
    if (const Row* row = rowOfSameProgram(key, device))
        return useOwnRow(*row, launch, true);
    RowChoice choice = chooseByRule(launch);
    if (choice.use == RowUse::Missed && !choice.kernelHasRule)
        choice.warning = whyMissed(launch, key);
    return choice;
}

} // namespace ndtune::layer
