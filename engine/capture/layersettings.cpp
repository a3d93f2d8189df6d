#include "engine/capture/layersettings.h"

#include "engine/base/enumnames.h"
#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/installation.h"
#include "engine/base/text.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>

namespace ndtune {

namespace {

const std::string layerName = "libndtune-layer.so";
constexpr std::array<std::string_view, 4> recordNames{"counts", "times", "profile", "copies"};

std::string variable(const char* name)
{
    const char* value = ::secure_getenv(name);
    return value != nullptr ? value : "";
}

std::vector<std::string> commaList(const char* name)
{
    const std::string text = variable(name);
    std::vector<std::string> items;
    for (const std::string_view item : split(text, ",")) {
        if (!trimmed(item).empty())
            items.emplace_back(trimmed(item));
    }
    return items;
}

/// 0 for no text.
std::uint64_t wholeNumber(const char* name, std::string_view text)
{
    const auto number = text.empty() ? 0 : parseInteger(text);
    if (!number || *number < 0)
        throw InputError(formatText("{} takes a whole number, not {}", name, inQuotes(text)));
    return static_cast<std::uint64_t>(*number);
}

/// The program may change its working folder.
std::string absolute(const std::string& path)
{
    return path.empty() ? path : std::filesystem::absolute(path).string();
}

} // namespace

LayerSettings layerSettingsFromEnvironment()
{
    LayerSettings settings;
    settings.table = absolute(variable("NDTUNE_TABLE"));
    settings.capture.folder = absolute(variable("NDTUNE_CAPTURE"));
    settings.capture.kernels = commaList("NDTUNE_CAPTURE_KERNELS");
    if (const std::string text = variable("NDTUNE_CAPTURE_MAX_BYTES"); !text.empty()) {
        const auto bytes = parseByteCount(text);
        if (!bytes)
            throw InputError("NDTUNE_CAPTURE_MAX_BYTES takes a size such as 512M, not " + inQuotes(text));
        settings.capture.maxBytes = *bytes;
    }
    if (const std::string text = variable("NDTUNE_RECORD"); !text.empty()) {
        const auto record = valueNamed<LayerSettings::Record>(recordNames, text);
        if (!record)
            throw InputError("NDTUNE_RECORD takes counts, times, profile or copies, not " + inQuotes(text));
        settings.record = *record;
    }
    settings.maxSizes = wholeNumber("NDTUNE_MAX_SIZES", variable("NDTUNE_MAX_SIZES"));
    settings.sourcePrograms = commaList("NDTUNE_SOURCES");
    settings.listsEachLaunch = wholeNumber("NDTUNE_EACH_LAUNCH", variable("NDTUNE_EACH_LAUNCH")) != 0;
    settings.reusesBuilds = wholeNumber("NDTUNE_REUSE_BUILDS", variable("NDTUNE_REUSE_BUILDS")) != 0;
    const std::string samples = variable("NDTUNE_SAMPLES");
    for (const std::string_view sample : split(samples, ",")) {
        if (const auto parts = split(sample, "@"); parts.size() == 2)
            settings.samples.push_back({std::string(parts[0]), wholeNumber("NDTUNE_SAMPLES", parts[1])});
    }
    return settings;
}

std::vector<std::string> layerEnvironment(const LayerSettings& settings, const std::string& otherLayers)
{
    // The loader passes over a layer that it cannot find without a word.
    const std::string layer = absolute(installedPath("lib/ndtune/" + layerName));
    if (std::error_code error; !std::filesystem::is_regular_file(layer, error))
        throw Error("the layer is not installed: " + layer + " is missing");
    if (layer.find(':') != std::string::npos)
        throw Error("the OpenCL loader cannot load a layer whose path holds a colon: " + layer);
    std::vector<std::string> layers;
    for (const std::string_view other : split(otherLayers, ":")) {
        if (!other.empty() && std::filesystem::path(other).filename() != layerName)
            layers.emplace_back(other);
    }
    layers.push_back(layer);
    std::vector<std::string> samples;
    for (const auto& [key, occurrence] : settings.samples)
        samples.push_back(formatText("{}@{}", key, occurrence));
    return {"OPENCL_LAYERS=" + join(layers, ":"),
            "NDTUNE_TABLE=" + absolute(settings.table),
            "NDTUNE_CAPTURE=" + absolute(settings.capture.folder),
            "NDTUNE_CAPTURE_KERNELS=" + join(settings.capture.kernels, ","),
            formatText("NDTUNE_CAPTURE_MAX_BYTES={}", settings.capture.maxBytes),
            formatText("NDTUNE_MAX_SIZES={}", settings.maxSizes),
            "NDTUNE_SOURCES=" + join(settings.sourcePrograms, ","),
            formatText("NDTUNE_EACH_LAUNCH={:d}", settings.listsEachLaunch),
            formatText("NDTUNE_REUSE_BUILDS={:d}", settings.reusesBuilds),
            "NDTUNE_SAMPLES=" + join(samples, ","),
            formatText("NDTUNE_RECORD={}", recordNames[static_cast<std::size_t>(settings.record)])};
}

std::optional<std::uint64_t> parseByteCount(std::string_view text)
{
    const std::string lower = lowerCase(trimmed(text));
    const std::size_t digits = std::min(lower.find_first_not_of("0123456789."), lower.size());
    const auto number = parseReal(lower.substr(0, digits));
    const std::string_view unit = trimmed(std::string_view(lower).substr(digits));
    double scale = 1;
    for (const std::string prefix : {"", "k", "m", "g", "t"}) {
        if (number && *number * scale < 0x1p62 && (unit == prefix || unit == prefix + "b" || unit == prefix + "ib"))
            return static_cast<std::uint64_t>(*number * scale);
        scale *= 1024;
    }
    return std::nullopt;
}

} // namespace ndtune
