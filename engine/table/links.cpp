#include "engine/table/links.h"

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/format.h"
#include "engine/base/text.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <filesystem>

namespace ndtune {

namespace {

constexpr int linksVersion = 1;
constexpr std::uint64_t maxLinksBytes = 256 << 20;

std::uint64_t countIn(const Json& json, const char* member)
{
    if (json.contains(member) && !json[member].is_number_unsigned())
        throw InputError(formatText("\"{}\" must be a whole number from 0 up", member));
    return json.value(member, std::uint64_t{0});
}

TableLinks linksFromJson(const Json& json)
{
    if (!json.is_object() || json.value("format", "") != "ndtune-links" || countIn(json, "version") == 0)
        throw InputError("it is not a file that 'ndtune table link' wrote");
    if (countIn(json, "version") > linksVersion)
        throw InputError(
            formatText("it has version {}, and this NDTune reads version {}", countIn(json, "version"), linksVersion));
    TableLinks links{json.value("command", ""), json.value("device", ""), json.value("device_ms", 0.0),
                     countIn(json, "launch_count")};
    links.workingFolder = json.value("working_folder", "");
    for (const Json& row : json.at("rows").get_ref<const Json::array_t&>()) {
        auto& launches = links.rows[row.at("key").get<std::string>()];
        for (const Json& launch : row.at("launches").get_ref<const Json::array_t&>())
            launches.push_back({launch.at("kernel").get<std::string>(), sizeFromJson(launch.at("gws")),
                                countIn(launch, "count"), launch.at("share").get<double>(),
                                countIn(launch, "max_group_size")});
    }
    return links;
}

} // namespace

const std::vector<RowLaunch>* TableLinks::launchesOf(std::string_view key) const
{
    const auto found = rows.find(key);
    return found == rows.end() ? nullptr : &found->second;
}

double TableLinks::shareOf(std::string_view key) const
{
    double share = 0;
    if (const auto* found = launchesOf(key)) {
        for (const RowLaunch& launch : *found)
            share += launch.share;
    }
    return share;
}

bool aclLaunches(const Size3& lws, const Size3& gws, std::uint64_t maxGroupSize)
{
    return std::ranges::equal(lws, gws, std::less_equal()) && (maxGroupSize == 0 || volume(lws) <= maxGroupSize);
}

std::optional<std::string> whyAclDrops(const Size3& lws, const RowLaunch& launch)
{
    if (!aclLaunches(lws, launch.gws, 0))
        return formatText("{} exceeds the global size {} of {}", toString(lws), toString(launch.gws), launch.kernel);
    if (!aclLaunches(lws, launch.gws, launch.maxGroupSize))
        return formatText("{} is {} work-items, and {} allows {}", toString(lws), volume(lws), launch.kernel,
                          launch.maxGroupSize);
    return std::nullopt;
}

std::string launchesText(const std::vector<RowLaunch>& launches)
{
    std::vector<std::string> parts;
    for (const auto& launch : launches)
        parts.push_back(formatText("{} {}x{}x{}{}", launch.kernel, launch.gws[0], launch.gws[1], launch.gws[2],
                                   launch.count > 1 ? formatText(" ({} times)", launch.count) : ""));
    return parts.empty() ? "never used" : join(parts, ", ");
}

Json toJson(const TableLinks& links)
{
    std::vector<std::pair<double, std::string>> ranked;
    for (const auto& [key, launches] : links.rows)
        ranked.emplace_back(-links.shareOf(key), key);
    std::ranges::sort(ranked);
    Json rows = Json::array();
    for (const auto& [share, key] : ranked) {
        Json launches = Json::array();
        for (const RowLaunch& launch : *links.launchesOf(key))
            launches.push_back({{"kernel", launch.kernel},
                                {"gws", launch.gws},
                                {"count", launch.count},
                                {"share", launch.share},
                                {"max_group_size", launch.maxGroupSize}});
        rows.push_back({{"key", key}, {"launches", std::move(launches)}});
    }
    return {{"format", "ndtune-links"},       {"version", linksVersion},
            {"command", links.command},       {"working_folder", links.workingFolder},
            {"device", links.device},         {"device_ms", links.deviceMs},
            {"launch_count", links.launches}, {"rows", std::move(rows)}};
}

std::string linksPathOf(const std::string& tablePath)
{
    return tablePath + ".links.json";
}

TableLinks parseLinks(std::string_view text, const std::string& name)
{
    const auto refusal = [&](const std::string& cause) {
        return InputError(name, 0, cause + "; link the table again, or remove this file");
    };
    const Json json = parseJson(text, name);
    try {
        return linksFromJson(json);
    } catch (const InputError& error) {
        throw refusal(error.what());
    } catch (const Json::exception&) {
        throw refusal("a member is missing or of the wrong type");
    }
}

std::shared_ptr<const TableLinks> readLinks(const std::string& tablePath)
{
    const std::string path = linksPathOf(tablePath);
    if (std::error_code error; !std::filesystem::exists(path, error))
        return nullptr;
    return std::make_shared<const TableLinks>(parseLinks(readText(path, maxLinksBytes), path));
}

void saveLinks(const std::string& tablePath, const TableLinks& links)
{
    replaceFile(linksPathOf(tablePath), dumpJson(toJson(links), 1) + "\n");
}

} // namespace ndtune
