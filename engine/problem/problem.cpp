#include "engine/problem/problem.h"

#include "engine/base/format.h"
#include "engine/base/text.h"

#include <algorithm>

namespace ndtune {

namespace {

template <typename Item>
std::optional<std::size_t> findNamed(const std::vector<Item>& items, std::string_view name)
{
    const auto found = std::ranges::find(items, name, &Item::name);
    return found == items.end() ? std::nullopt : std::optional(static_cast<std::size_t>(found - items.begin()));
}

Slots slotsOf(const std::vector<Expression>& expressions)
{
    Slots used = slots::none;
    for (const auto& expression : expressions)
        used |= expression.slotsUsed();
    return used;
}

} // namespace

Slots StageSpec::launchSlots() const
{
    Slots used = when.slotsUsed() | slices.slotsUsed() | slotsOf(global) | slotsOf(offset) | slotsOf(local);
    for (const auto& argument : arguments)
        used |= argument.when.slotsUsed() | slotsOf(argument.numbers);
    return used;
}

Slots StageSpec::argumentSlots(ArgumentSpec::Kind kind) const
{
    Slots used = slots::none;
    for (const auto& argument : arguments)
        used |= argument.kind == kind ? slotsOf(argument.numbers) : slots::none;
    return used;
}

std::optional<std::size_t> Problem::findMemory(std::string_view name) const
{
    return findNamed(memory, name);
}

void Problem::requireMemory(const std::string& name) const
{
    if (findMemory(name))
        return;
    std::vector<std::string> known;
    for (const auto& each : memory)
        known.push_back(each.name);
    throw InputError(path, 0,
                     formatText("there is no buffer {}; the buffers are {}", inQuotes(name), join(known, ", ")));
}

std::optional<std::size_t> Problem::findStage(std::string_view name) const
{
    return findNamed(stages, name);
}

Variables Problem::variables(const DeviceInfo& device, const Values& values) const
{
    Variables all(slots::firstDeviceFact, std::int64_t{0});
    // Without a device, a problem is described as on a small one.
    const auto add = [&](std::uint64_t fact, std::int64_t fallback) {
        all.emplace_back(fact != 0 ? static_cast<std::int64_t>(fact) : fallback);
    };
    const bool unknown = device.name.empty();
    add(device.computeUnits, 1);
    add(device.maxGroupSize, 256);
    add(device.localMemoryBytes, 32768);
    add(device.maxImageWidth, unknown ? 16384 : 0);
    add(device.maxImageHeight, unknown ? 16384 : 0);
    add(device.imagePitchAlignment, 1);
    add(device.type == "CPU" ? 1 : 0, 0);
    for (const auto& parameter : parameters) {
        const auto given = values.find(parameter.name);
        all.push_back(given != values.end() ? given->second : parameter.values.front());
    }
    return all;
}

Values Problem::parameterValues(const Variables& variables) const
{
    Values values;
    for (std::size_t index = 0; index < parameters.size(); ++index)
        values[parameters[index].name] = variables[slots::firstParameter + index];
    return values;
}

std::size_t Problem::ownerOf(std::size_t parameter) const
{
    const Slots slot = slots::only(slots::firstParameter + parameter);
    auto owner = std::ranges::find_if(stages, [&](const StageSpec& stage) { return (stage.parameters & slot) != 0; });
    if (owner == stages.end())
        owner = std::ranges::find_if(stages, [&](const StageSpec& stage) { return (stage.launchSlots() & slot) != 0; });
    return owner == stages.end() ? 0 : static_cast<std::size_t>(owner - stages.begin());
}

void Problem::checkRequirements(const DeviceInfo* device) const
{
    const Variables values = variables(device != nullptr ? *device : DeviceInfo());
    for (const auto& requirement : requirements) {
        const bool needsDevice =
            !requirement.extension.empty() || (requirement.that.slotsUsed() | requirement.when.slotsUsed()) != 0;
        if ((needsDevice && device == nullptr) || !requirement.when.holds(values))
            continue;
        if (!requirement.that.holds(values)) {
            const std::string message = requirement.message.expand(values);
            requirement.place.fail(message.empty() ? formatText("{} does not hold for {}",
                                                                inQuotes(requirement.that.text()), toString(sizes))
                                                   : message);
        }
        if (!requirement.extension.empty() && !device->hasExtension(requirement.extension)) {
            const std::string message = requirement.message.expand(values);
            requirement.place.fail(formatText("{}{}{} lacks {}", message, message.empty() ? "" : ": ", device->name,
                                              requirement.extension));
        }
    }
}

} // namespace ndtune
