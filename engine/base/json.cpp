#include "engine/base/json.h"

#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/text.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace ndtune {

namespace {

template <typename Device, typename Visit>
void visitDevice(Device& device, Visit visit)
{
    visit("name", device.name);
    visit("vendor", device.vendor);
    visit("type", device.type);
    visit("platform", device.platform);
    visit("platform_version", device.platformVersion);
    visit("version", device.version);
    visit("driver", device.driver);
    visit("extensions", device.extensions);
    visit("compute_units", device.computeUnits);
    visit("clock_mhz", device.clockMhz);
    visit("max_group_size", device.maxGroupSize);
    visit("max_item_sizes", device.maxItemSizes);
    visit("local_memory_bytes", device.localMemoryBytes);
    visit("global_memory_bytes", device.globalMemoryBytes);
    visit("max_allocation_bytes", device.maxAllocationBytes);
    visit("cache_bytes", device.cacheBytes);
    visit("cache_line_bytes", device.cacheLineBytes);
    visit("timer_resolution_ns", device.timerResolutionNs);
    visit("image_pitch_alignment", device.imagePitchAlignment);
    visit("max_image_width", device.maxImageWidth);
    visit("max_image_height", device.maxImageHeight);
    visit("non_uniform_groups", device.nonUniformGroups);
    visit("batch_size_modifier", device.batchSizeModifier);
    visit("float_lanes", device.floatLanes);
    visit("compute_capability", device.computeCapability);
    visit("warp_lanes", device.warpLanes);
    visit("warps_per_unit", device.warpsPerUnit);
    visit("registers_per_unit", device.registersPerUnit);
    visit("local_memory_per_unit", device.localMemoryPerUnit);
}

template <typename Kernel, typename Visit>
void visitKernel(Kernel& kernel, Visit visit)
{
    visit("max_group_size", kernel.maxGroupSize);
    visit("preferred_multiple", kernel.preferredMultiple);
    visit("required_size", kernel.requiredSize);
    visit("local_memory_bytes", kernel.localMemoryBytes);
    visit("private_memory_bytes", kernel.privateMemoryBytes);
    visit("registers", kernel.registers);
    visit("spilled_bytes", kernel.spilledBytes);
    visit("warps_per_unit", kernel.warpsPerUnit);
}

auto fieldReader(const Json& json)
{
    return [&json](const char* name, auto& field) { field = json.value(name, field); };
}

auto fieldWriter(Json& json)
{
    return [&json](const char* name, const auto& field) { json[name] = field; };
}

/// Where the text first passes a limit, and which. An ordered object takes quadratic time to build, so its members
/// are limited too.
std::optional<std::pair<std::size_t, std::string>> findExcess(std::string_view text)
{
    constexpr std::size_t maxMembers = 10'000;
    std::vector<std::size_t> members; // of each open bracket
    bool inString = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (inString || c == '"') {
            at += c == '\\' ? 1 : 0;
            inString = inString != (c == '"');
        } else if (c == '[' || c == '{') {
            members.push_back(0);
            if (std::ssize(members) > maxJsonDepth)
                return std::pair(at, formatText("JSON nests deeper than the limit of {} levels", maxJsonDepth));
        } else if ((c == ']' || c == '}') && !members.empty()) {
            members.pop_back();
        } else if (c == ':' && !members.empty() && ++members.back() > maxMembers) {
            return std::pair(at, formatText("a JSON object has more than the limit of {} members", maxMembers));
        }
    }
    return std::nullopt;
}

} // namespace

Json parseJson(std::string_view text, const std::string& file, std::size_t firstLine)
{
    const auto lineAt = [&](std::size_t offset) {
        const auto before = text.substr(0, offset);
        return firstLine + static_cast<std::size_t>(std::count(before.begin(), before.end(), '\n'));
    };
    if (const auto excess = findExcess(text))
        throw InputError(file, lineAt(excess->first), excess->second);
    try {
        return Json::parse(text);
    } catch (const Json::parse_error& error) {
        const std::string_view what = error.what();
        const auto cause = what.substr(what.find(": ") + 2, 200);
        throw InputError(file, lineAt(error.byte > 0 ? error.byte - 1 : 0), "not valid JSON: " + printable(cause));
    } catch (const Json::out_of_range&) {
        throw InputError(file, firstLine, "not valid JSON: a number is out of range");
    }
}

std::string dumpJson(const Json& json, int indent)
{
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Json toJson(const Value& value)
{
    return std::visit([](const auto& held) { return Json(held); }, value);
}

Json toJson(const Values& values)
{
    Json json = Json::object();
    for (const auto& [name, value] : values)
        json[name] = toJson(value);
    return json;
}

Json toJson(const DeviceInfo& device)
{
    Json json;
    visitDevice(device, fieldWriter(json));
    return json;
}

Json toJson(const KernelInfo& kernel)
{
    Json json;
    visitKernel(kernel, fieldWriter(json));
    return json;
}

Size3 sizeFromJson(const Json& json)
{
    const auto isSize = [](const Json& item) { return item.is_number_unsigned(); };
    if (!json.is_array() || json.size() != 3 || !std::all_of(json.begin(), json.end(), isSize))
        throw InputError("a size is three whole numbers, not " + inQuotes(dumpJson(json)));
    return json.get<Size3>();
}

Value valueFromJson(const Json& json)
{
    if (json.is_boolean())
        return json.get<bool>();
    if (json.is_number_unsigned() ? std::in_range<std::int64_t>(json.get<std::uint64_t>()) : json.is_number_integer())
        return json.get<std::int64_t>();
    if (json.is_number())
        return json.get<double>();
    if (json.is_string())
        return json.get<std::string>();
    throw InputError("a parameter is a number, a boolean or a word, not " + inQuotes(dumpJson(json)));
}

Values valuesFromJson(const Json& json)
{
    if (!json.is_object())
        throw InputError("parameters are an object of names and values, not " + inQuotes(dumpJson(json)));
    Values values;
    for (const auto& [name, value] : json.items())
        values[name] = valueFromJson(value);
    return values;
}

DeviceInfo deviceFromJson(const Json& json)
{
    DeviceInfo device;
    visitDevice(device, fieldReader(json));
    return device;
}

KernelInfo kernelFromJson(const Json& json)
{
    KernelInfo kernel;
    visitKernel(kernel, fieldReader(json));
    return kernel;
}

} // namespace ndtune
