#pragma once

#include "engine/capture/programrun.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ndtune {

/// What the layer is to do. It gets these through the program's environment.
struct LayerSettings {
    /// What goes into the capture folder. Each includes those before it.
    enum class Record { Counts, Times, Copies };

    std::string table;      ///< empty for none
    CaptureOptions capture; ///< without a folder, nothing is written
    Record record = Record::Copies;

    bool times() const { return !capture.folder.empty() && record != Record::Counts; }
    bool copies() const { return !capture.folder.empty() && record == Record::Copies; }
};

/// From this process's environment, with paths made absolute. Throws InputError.
LayerSettings layerSettingsFromEnvironment();

/// NAME=VALUE entries that load the layer with these settings, after the layers that are named already. Throws Error
/// where the layer is not installed.
std::vector<std::string> layerEnvironment(const LayerSettings& settings, const std::string& otherLayers);

/// Reads "4096", "512K", "64M" or "2GiB". The multiples are of 1,024.
std::optional<std::uint64_t> parseByteCount(std::string_view text);

} // namespace ndtune
