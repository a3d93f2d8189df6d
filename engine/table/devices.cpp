#include "engine/table/devices.h"

#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/table/edits.h"
#include "engine/table/key.h"
#include "engine/table/keyparts.h"
#include "engine/table/limits.h"

#include <algorithm>
#include <cctype>
#include <tuple>

namespace ndtune {

namespace {

constexpr std::string_view anyMali = "midgard";

/// `key` is the device behind a stand-in config id, and must outlive the result.
KeyEnding parseDevice(const std::string& key)
{
    const KeyEnding ending = splitEnding(key);
    if (!ending.computeUnits || !ending.configId.empty())
        throw InputError(inQuotes(key.substr(1)) + " is not a device of the form <target>_MP<compute units>, "
                                                   "such as g76_MP12");
    return ending;
}

} // namespace

std::string DeviceRows::title() const
{
    return (ending.empty() ? "no target" : ending) + (name.empty() ? "" : " (" + name + ")");
}

std::vector<DeviceRows> rowsByDevice(const Table& table)
{
    using Identity = std::tuple<std::string_view, std::optional<std::uint64_t>, std::string_view>;
    std::map<Identity, std::vector<std::size_t>> groups;
    for (std::size_t index = 0; index < table.size(); ++index) {
        const KeyEnding ending = splitEnding(table.row(index).key);
        groups[{ending.target, ending.computeUnits, table.row(index).device}].push_back(index);
    }
    std::set<Identity> shared;
    for (auto& [identity, indices] : groups) {
        const auto& [target, units, name] = identity;
        if (const auto midgard = groups.find({anyMali, units, name}); target != anyMali && midgard != groups.end()) {
            indices.insert(indices.end(), midgard->second.begin(), midgard->second.end());
            std::ranges::sort(indices);
            shared.insert(midgard->first);
        }
    }
    std::vector<DeviceRows> devices;
    for (auto& [identity, indices] : groups) {
        const auto& [target, units, name] = identity;
        if (!shared.contains(identity))
            devices.push_back({KeyEnding{{}, target, units}.device(), std::string(name), std::move(indices)});
    }
    return devices;
}

std::vector<TablePart> splitByDevice(const Table& table, const std::string& stem)
{
    std::vector<TablePart> parts;
    std::map<std::string, int> uses;
    for (auto& device : rowsByDevice(table)) {
        const bool hasEndings = table.format().takesOurKeys || device.name.empty();
        std::string name = !hasEndings ? "" : device.ending.empty() ? "no_target" : device.ending.substr(0, 40);
        if (!device.name.empty())
            name += (name.empty() ? "" : "-") + device.name.substr(0, 60);
        std::ranges::replace_if(name, [](unsigned char c) { return c > 0x7f || !(std::isalnum(c) || c == '-'); }, '_');
        if (const int use = ++uses[lowerCase(name)]; use > 1)
            name += formatText(".{}", use);
        Table::Entries entries;
        for (const std::size_t index : device.indices)
            entries.push_back(table.entries()[index]);
        const auto own = table.format().trimmedLayout(table, {.keptDevice = device.name});
        const Table rows(own ? own : table.layout(), std::move(entries));
        parts.push_back({formatText("{}-{}{}", stem, name, table.format().suffix), std::move(device),
                         convert(rows, table.format()).table});
    }
    return parts;
}

std::string Retargeting::summary() const
{
    std::string text = "Retargeted " + countOf(moved + copied);
    if (copied > 0)
        text += formatText("; another device keeps a copy of {}", countOf(copied, "midgard row"));
    if (yielded > 0)
        text += formatText("; left out {} whose new key the table had already", countOf(yielded));
    return text + ". They were not measured on the new device." +
           (whyNeverLookedUp.empty() ? "" : " ACL will never look them up: " + whyNeverLookedUp + ".");
}

Retargeting retarget(const Table& table, const std::string& from, const std::string& to)
{
    const std::string fromKey = "_" + from;
    const std::string toKey = "_" + to;
    const KeyEnding source = parseDevice(fromKey);
    const KeyEnding destination = parseDevice(toKey);

    std::set<std::size_t> chosen;
    std::set<std::size_t> needed;
    std::vector<std::string> present;
    for (const auto& device : rowsByDevice(table)) {
        // A Mali's table may have nothing but midgard rows.
        const bool unnamedMali =
            device.name.empty() && device.ending == KeyEnding{{}, anyMali, source.computeUnits}.device();
        (device.ending == source.device() || unnamedMali ? chosen : needed)
            .insert(device.indices.begin(), device.indices.end());
        if (present.size() < 10)
            present.push_back(device.title());
    }
    if (chosen.empty())
        throw Error(formatText("no row is for {}; the table has {}", inQuotes(from),
                               present.empty() ? "no rows" : printable(join(present, ", "))));

    Retargeting result{.whyNeverLookedUp = whyNoAclTarget(destination.target).value_or("")};
    PatchBuilder builder(table);
    for (const std::size_t index : chosen) {
        const Row& old = table.row(index);
        KeyEnding ending = splitEnding(old.key);
        ending.target = ending.target == source.target ? destination.target : anyMali;
        ending.computeUnits = destination.computeUnits;
        Row row = old;
        row.key = std::string(ending.configId) + "_" + ending.device();
        row.device.clear();
        row = retyped(old, std::move(row));
        const auto existing = table.indexOf(row.key, "");
        if (needed.contains(index) && row.key == old.key)
            continue;
        if (existing && !chosen.contains(*existing)) {
            ++result.yielded;
            if (!needed.contains(index))
                builder.remove(index);
        } else if (!needed.contains(index)) {
            ++result.moved;
            builder.replace(index, std::move(row));
        } else if (table.isInEffect(index)) {
            ++result.copied;
            builder.put(row);
        }
    }
    result.patch = builder.patch();
    return result;
}

} // namespace ndtune
