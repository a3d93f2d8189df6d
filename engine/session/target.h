#pragma once

#include "engine/search/runinfo.h"

#include <string>
#include <vector>

namespace ndtune {

enum class TargetKind { Problem, RecordedSpace, Capture };

/// What a target is, as far as can be told without a device.
struct TargetSummary {
    struct Setting {
        enum class Kind { Size, Variant, Parameter };
        std::string name;
        Kind kind = Kind::Size;
        Value value;                ///< in effect; a parameter's baseline
        std::vector<Value> choices; ///< empty for a size
        bool pinned = false;        ///< a parameter that a setting holds at one value
    };
    struct Buffer {
        std::string name;
        std::string type;
        std::uint64_t bytes = 0;
        bool takesPicture = false; ///< where the user's photo goes
        std::string file;          ///< where its content comes from, if from a file
    };
    struct Stage {
        std::string name;
        std::string kernel;
        std::string configId; ///< with the stage's name in a pipeline, so tableKey gives its key
        std::string sourcePath;
        std::string sourceHash;    ///< as in RunInfo and Row, with the baseline's parameters
        std::string argumentsHash; ///< as in StageSpec
        Size3 gws{};
        bool tunable = true;
    };

    TargetKind kind = TargetKind::Problem;
    std::string id; ///< a built-in kernel's, or the file's name without its ending
    std::string description;
    std::string path;
    std::vector<Setting> settings;
    std::vector<Buffer> buffers;
    std::vector<Stage> stages;
    std::vector<std::string> files; ///< every file that it was read from
};

/// Ordered by id, at their default settings.
std::vector<TargetSummary> builtinKernels();

/// Throws InputError.
TargetSummary describeTarget(const TargetRequest& request);

/// The single problems that a request stands for: one for each problem of a capture folder, and for each combination
/// of settings that list several values ("640,1280").
std::vector<TargetRequest> expandTarget(const TargetRequest& request);

} // namespace ndtune
