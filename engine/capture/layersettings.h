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
    /// A profile also says how the arguments and times of a launch differ from one occurrence to the next.
    enum class Record { Counts, Times, Profile, Copies };
    /// An occurrence to copy. `key` is a launch's, or a launchKeyPattern for the first launch that has it.
    struct Sample {
        std::string key;
        std::uint64_t occurrence = 0;
    };

    std::string table;      ///< empty for none
    CaptureOptions capture; ///< without a folder, nothing is written
    Record record = Record::Copies;
    /// Past this many sizes of one kernel, similar sizes are listed together. 0 for no limit.
    std::uint64_t maxSizes = 0;
    std::vector<Sample> samples; ///< where there are any, only these are copied
    /// The tags of programs whose binaries are refused, so that a program that caches them builds from source. A binary
    /// is known by its tag once a profile has seen it launched.
    std::vector<std::string> sourcePrograms;
    /// Gives every launch an entry of its own in the log, in order. readCapture still sums them.
    bool listsEachLaunch = false;
    /// Keeps the binaries of the sources that the program builds, and loads them in later runs. See CachedBuild.
    bool reusesBuilds = false;

    bool times() const { return !capture.folder.empty() && record != Record::Counts; }
    bool profiles() const { return !capture.folder.empty() && record >= Record::Profile; }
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
