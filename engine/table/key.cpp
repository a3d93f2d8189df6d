#include "engine/table/key.h"

#include "engine/base/format.h"
#include "engine/base/text.h"

#include <algorithm>
#include <cctype>
#include <set>

namespace ndtune {

namespace {

struct Model {
    std::string_view name;
    AclRelease since{18, 3};
    AclRelease until{999, 0};
};

/// Before 25.01 the first one found anywhere in the name decides, so a release that lacks G710 calls it g71.
constexpr Model models[] = {
    {"G720", {24, 1}},
    {"G620", {24, 1}},
    {"G715", {22, 8}},
    {"G615", {22, 8}},
    {"G710", {22, 2}},
    {"G610", {22, 8}},
    {"G510", {22, 8}},
    {"G310", {22, 8}},
    {"G78AE", {22, 8}},
    {"G71"},
    {"G72"},
    {"G51BIG"},
    {"G51LIT"},
    {"G51"},
    {"G52LIT"},
    {"G52"},
    {"G76"},
    {"G77"},
    {"G78", {21, 2}},
    {"G68", {22, 8}},
    {"G57", {22, 8}},
    {"G31", {22, 2}},
    {"TBOX", {18, 3}, {22, 2}},
    {"TODX", {18, 3}, {22, 2}},
};
constexpr std::string_view midgardModels[] = {"T600", "T700", "T800"};
constexpr std::string_view letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
constexpr AclRelease exactMatching{25, 1};

std::optional<std::string_view> textAfter(std::string_view name, std::string_view prefix)
{
    const auto at = name.find(prefix);
    return at == std::string_view::npos ? std::nullopt : std::optional(name.substr(at + prefix.size()));
}

std::string targetBySubstring(std::string_view version, const AclRelease& release)
{
    if (version.starts_with('G') || textAfter(version, "X")) {
        for (const Model& model : models) {
            if (release < model.since || release >= model.until || !textAfter(version, model.name))
                continue;
            // 22.02 knows the G31 but has no name for it.
            return model.name == "G31" && release < AclRelease{22, 8} ? "" : lowerCase(model.name);
        }
        return "valhall";
    }
    if (!version.starts_with('T'))
        return "bifrost";
    for (const auto model : midgardModels) {
        if (textAfter(version, model))
            return lowerCase(model);
    }
    return "midgard";
}

std::string targetByWord(std::string_view version)
{
    const auto full = version.substr(0, version.find_first_not_of(std::string(letters) + "0123456789_"));
    const auto base = full.substr(0, full.find_first_not_of("0123456789", full.find_first_not_of(letters)));
    for (const auto word : {full, base}) {
        const auto matches = [&](const Model& model) { return model.name == word && model.until > exactMatching; };
        if (std::ranges::any_of(models, matches) || std::ranges::count(midgardModels, word) > 0)
            return lowerCase(word);
    }
    return base.starts_with('T') ? "midgard" : "5th Gen";
}

} // namespace

std::string aclTarget(const std::string& deviceName, const std::optional<AclRelease>& release)
{
    const auto version = textAfter(deviceName, "Mali-");
    if (!release) {
        const auto model = version ? version : textAfter(deviceName, "Immortalis-");
        return model ? targetByWord(*model) : "midgard";
    }
    if (*release >= exactMatching)
        return targetByWord(version.value_or(""));
    return version ? targetBySubstring(*version, *release) : "midgard";
}

std::optional<std::string> whyNoAclTarget(std::string_view target)
{
    static const auto* known = [] {
        // 22.02 has an empty name for the G31, and 24.01 to 24.12 have "fifthgen".
        auto* names =
            new std::set<std::string, std::less<>>{"midgard", "bifrost", "valhall", "5th Gen", "fifthgen", ""};
        for (const Model& model : models)
            names->insert(lowerCase(model.name));
        for (const auto model : midgardModels)
            names->insert(lowerCase(model));
        return names;
    }();
    if (known->contains(target))
        return std::nullopt;
    const std::string lower = lowerCase(target);
    std::string model(target);
    std::ranges::transform(model, model.begin(), [](unsigned char c) { return static_cast<char>(std::toupper(c)); });
    const bool isMali = model.size() > 1 && model.find_first_of("GT") == 0 && model.find_first_of("0123456789") == 1;
    const std::string right = known->contains(lower) ? lower
                              : isMali               ? targetByWord(model)
                              : lower == "5th gen"   ? "5th Gen"
                                                     : "";
    return formatText("it has no target {}{}", inQuotes(target),
                      right.empty() ? "" : ", and calls that GPU " + inQuotes(right));
}

std::string tableKey(const std::string& configId, const DeviceInfo& device, const std::optional<AclRelease>& release)
{
    if (release && *release < AclRelease{19, 8})
        return configId;
    return formatText("{}_{}_MP{}", configId, aclTarget(device.name, release), device.computeUnits);
}

} // namespace ndtune
