#include "engine/problem/plan.h"

#include "engine/base/format.h"
#include "engine/base/sourcetext.h"
#include "engine/base/text.h"
#include "engine/data/picturelayout.h"

#include <algorithm>

namespace ndtune {

namespace {

constexpr std::array<std::pair<std::string_view, Scalar>, 12> channelTypes{{
    {"unorm_int8", Scalar::UChar},
    {"unorm_int16", Scalar::UShort},
    {"snorm_int8", Scalar::Char},
    {"snorm_int16", Scalar::Short},
    {"unsigned_int8", Scalar::UChar},
    {"unsigned_int16", Scalar::UShort},
    {"unsigned_int32", Scalar::UInt},
    {"signed_int8", Scalar::Char},
    {"signed_int16", Scalar::Short},
    {"signed_int32", Scalar::Int},
    {"half_float", Scalar::Half},
    {"float", Scalar::Float},
}};

std::uint64_t product(const MemorySpec& memory, std::initializer_list<std::uint64_t> factors)
{
    std::uint64_t result = 1;
    for (const std::uint64_t factor : factors) {
        if (__builtin_mul_overflow(result, std::max<std::uint64_t>(factor, 1), &result) || result >> 60 != 0)
            memory.place.fail("the size of " + inQuotes(memory.name) + " overflows");
    }
    return result;
}

std::uint64_t countOr(const Expression& expression, const Variables& variables, std::uint64_t least)
{
    return expression ? expression.count(variables, least) : 0;
}

std::string layoutForChannels(std::uint64_t channels)
{
    return channels == 1 ? "gray" : channels == 3 ? "rgb" : channels == 4 ? "rgba" : "";
}

void planImage(const MemorySpec& memory, const Variables& variables, MemoryPlan& plan)
{
    plan.channelType = memory.type.expand(variables);
    const auto* found =
        std::ranges::find_if(channelTypes, [&](const auto& each) { return each.first == plan.channelType; });
    if (found == channelTypes.end())
        memory.place.fail(inQuotes(plan.channelType) +
                          " is not a channel type such as unorm_int8, unsigned_int16 or float");
    const std::size_t letters = memory.channels.size();
    plan.type = {found->second, letters <= 4 ? letters : 1};
    plan.bytes = product(memory, {plan.width, plan.height, plan.depth, plan.layers, plan.type.bytes()});
    plan.rowPitch = memory.rowPitch ? memory.rowPitch.count(variables, plan.width * plan.type.bytes())
                                    : plan.width * plan.type.bytes();
    if (plan.layout.empty() && plan.height != 0 && plan.depth == 0 && plan.layers == 0)
        plan.layout = memory.channels == "BGRA" ? "bgra" : layoutForChannels(plan.type.lanes);
}

/// Sizes called width and height make a picture of any buffer that has a fitting length.
void inferPicture(const Problem& problem, MemoryPlan& plan)
{
    const auto size = [&](const char* name) {
        const auto found = problem.sizes.find(name);
        const auto* value = found == problem.sizes.end() ? nullptr : std::get_if<std::int64_t>(&found->second);
        return value != nullptr && *value > 0 ? static_cast<std::uint64_t>(*value) : 0;
    };
    const std::uint64_t pixels = volume({size("width"), size("height"), 1});
    if (plan.layout.empty() && pixels != 0 && plan.scalars() % pixels == 0)
        plan.layout = layoutForChannels(plan.scalars() / pixels);
    if (!plan.layout.empty()) {
        plan.width = size("width");
        plan.height = size("height");
    }
}

void planBuffer(const Problem& problem, const MemorySpec& memory, const Variables& variables, MemoryPlan& plan)
{
    const std::string typeName = memory.type.expand(variables);
    const auto type = parseElementType(typeName);
    if (!type)
        memory.place.fail(inQuotes(typeName) + " is not an OpenCL C scalar or vector type");
    plan.type = *type;
    if (memory.count)
        plan.bytes = product(memory, {memory.count.count(variables, 1), type->bytes()});
    if (plan.width == 0)
        inferPicture(problem, plan);
    if (plan.width == 0 || plan.height == 0 || plan.layout == "points") {
        if (plan.width == 0 && !plan.layout.empty())
            memory.place.fail("a layout needs 'width' and 'height'");
        return;
    }
    const std::uint64_t pixels = product(memory, {plan.width, plan.height, 4 * type->bytes()}) / (4 * type->bytes());
    if (plan.layout.empty())
        plan.layout = layoutForChannels(memory.count ? plan.scalars() / pixels : type->storedLanes());
    const std::uint64_t needed =
        plan.layout.empty() ? pixels * type->storedLanes() : layoutScalars(plan.layout, plan.width, plan.height);
    if (!memory.count)
        plan.bytes = (needed + type->storedLanes() - 1) / type->storedLanes() * type->bytes();
    if (plan.scalars() < needed)
        memory.place.fail(formatText("{} holds {} values, but a picture of {}x{} needs {}", inQuotes(memory.name),
                                     plan.scalars(), plan.width, plan.height, needed));
}

} // namespace

MemoryPlan planMemory(const Problem& problem, std::size_t index, const Variables& variables)
{
    const MemorySpec& memory = problem.memory[index];
    if (!memory.when.holds(variables))
        return {};
    MemoryPlan plan{.present = true,
                    .offset = countOr(memory.offset, variables, 0),
                    .width = countOr(memory.width, variables, 1),
                    .height = countOr(memory.height, variables, 1),
                    .depth = countOr(memory.depth, variables, 1),
                    .layers = countOr(memory.layers, variables, 1),
                    .layout = memory.layout};
    if (memory.isImage)
        planImage(memory, variables, plan);
    else
        planBuffer(problem, memory, variables, plan);
    if (memory.parent) {
        const std::uint64_t end =
            memory.isImage ? product(memory, {plan.rowPitch, plan.height}) : plan.offset + plan.bytes;
        const std::uint64_t room = planMemory(problem, *memory.parent, variables).bytes;
        if (end > room)
            memory.place.fail(formatText("{} ends at byte {}, but {} has only {}", inQuotes(memory.name), end,
                                         inQuotes(problem.memory[*memory.parent].name), room));
    }
    return plan;
}

Size3 evaluateSize(const std::vector<Expression>& sizes, const Variables& variables, std::uint64_t fallback)
{
    Size3 size{fallback, fallback, fallback};
    for (std::size_t axis = 0; axis < sizes.size(); ++axis)
        size[axis] = sizes[axis].count(variables, fallback);
    return size;
}

Size3 globalSize(const StageSpec& stage, const Variables& variables)
{
    const Size3 gws = evaluateSize(stage.global, variables, 1);
    if (volume(gws) >> 60 != 0)
        stage.global.front().place().fail("the global size " + toString(gws) + " overflows");
    return gws;
}

std::uint64_t sliceCount(const StageSpec& stage, const Variables& variables)
{
    const std::uint64_t count = stage.slices ? stage.slices.count(variables, 1) : 1;
    if (count > Problem::maxSlices)
        stage.slices.place().fail(formatText("{} slices are more than the limit of {}", count, Problem::maxSlices));
    return count;
}

Size3 ownLocalSize(const StageSpec& stage, const Variables& variables, const DeviceInfo& device)
{
    const auto& given = stage.local.empty() ? stage.defaultLocal : stage.local;
    if (!given.empty() && evaluateSize(given, variables, 0) != driverChoice)
        return evaluateSize(given, variables, 1);
    if ((stage.argumentSlots(ArgumentSpec::Kind::Numbers) & slots::localSize) == 0)
        return driverChoice;
    constexpr std::uint64_t modestSize = 64;
    const std::uint64_t width = globalSize(stage, variables)[0];
    std::uint64_t x = std::min({modestSize, width, std::max<std::uint64_t>(device.maxGroupSize, 1)});
    while (width % x != 0 && !stage.pad)
        --x;
    return {x, 1, 1};
}

void setLocalSize(Variables& variables, const Size3& lws)
{
    for (std::size_t axis = 0; axis < 3; ++axis)
        variables[slots::firstLocalSize + axis] = static_cast<std::int64_t>(lws[axis]);
}

std::uint64_t localBytes(const StageSpec& stage, const Variables& variables)
{
    constexpr std::uint64_t absurd = 1ULL << 48;
    std::uint64_t bytes = 0;
    for (const auto& argument : stage.arguments) {
        if (argument.kind == ArgumentSpec::Kind::Local && argument.when.holds(variables))
            bytes += std::min(argument.numbers.front().count(variables, 0), absurd);
    }
    return bytes;
}

std::uint64_t localArgumentBytes(const StageSpec& stage, const ArgumentSpec& argument, Variables variables,
                                 const LaunchRules& rules, const Size3& lws, std::uint64_t room)
{
    const Expression& bytes = argument.numbers.front();
    setLocalSize(variables, lws);
    if (lws != driverChoice || (bytes.slotsUsed() & slots::localSize) == 0)
        return std::max<std::uint64_t>(bytes.count(variables, 0), 1);

    std::uint64_t most = 1;
    const std::uint64_t limit = rules.kernelGroupLimit != 0 ? rules.kernelGroupLimit : rules.deviceGroupLimit;
    const auto fits = [&](std::size_t axis, std::uint64_t size) {
        return rules.nonUniformGroups || rules.gws[axis] % size == 0;
    };
    for (std::uint64_t z = 1; z <= std::min(limit, rules.gws[2]); ++z) {
        for (std::uint64_t y = 1; fits(2, z) && y <= std::min(limit / z, rules.gws[1]); ++y) {
            for (std::uint64_t x = 1; fits(1, y) && x <= std::min(limit / (y * z), rules.gws[0]); ++x) {
                setLocalSize(variables, {x, y, z});
                if (fits(0, x) && localBytes(stage, variables) <= room)
                    most = std::max(most, bytes.count(variables, 0));
            }
        }
    }
    return most;
}

std::string macroOption(const std::string& name, const Value& value, const Place& place)
{
    const std::string text = toMacroText(value);
    // Drivers split options at blanks, and do not agree on quoting. To the preprocessor a comment is a blank.
    if (text.find_first_of("\r\n\"'\\") != std::string::npos || text.find("/ ") != std::string::npos)
        place.fail(formatText("the value {} of {} cannot be passed to a compiler: it may hold no quote, backslash or "
                              "line break, and no blank after a slash",
                              inQuotes(text), name));
    std::vector<std::string> words;
    for (const std::string_view word : split(text, " \t")) {
        if (!word.empty())
            words.emplace_back(word);
    }
    return " -D" + name + "=" + join(words, "/**/");
}

std::string buildOptions(const Problem& problem, const StageSpec& stage, const Variables& variables)
{
    std::string options;
    for (const TextTemplate& each : stage.options)
        options += " " + each.expand(variables);
    for (const auto& [name, value] : stage.defines)
        options += macroOption(name, value.value(variables), value.place());
    for (std::size_t index = 0; index < problem.parameters.size(); ++index) {
        const std::string& name = problem.parameters[index].name;
        const std::size_t slot = slots::firstParameter + index;
        if ((stage.parameters & slots::only(slot)) != 0 && std::ranges::count(stage.defines, name, &Define::name) == 0)
            options += macroOption(name, variables[slot], stage.place);
    }
    return options;
}

} // namespace ndtune
