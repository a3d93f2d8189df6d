#pragma once

#include "engine/capture/launchkey.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace ndtune {

/// Everything needed to replay one launch, in the terms of a problem file.
struct LaunchCopy {
    struct Memory {
        std::string name;
        std::uint64_t bytes = 0;
        bool readOnly = false;
        /// Both are empty in a view, which has its parent's content.
        std::string before, after;

        std::string parent; ///< of a sub-buffer, or of an image made from a buffer
        std::uint64_t offset = 0;

        std::string channels; ///< empty for a buffer
        std::string channelType;
        std::uint64_t width = 0, height = 0, depth = 0, layers = 0, rowPitch = 0;
    };
    struct Sampler {
        std::string name;
        bool normalized = false;
        std::string addressing;
        std::string filter;
    };
    struct Argument {
        enum class Kind { Named, Bytes, Local, Null };
        Kind kind = Kind::Null;
        std::string value; ///< the name, or the bytes
        std::uint64_t localBytes = 0;
    };
    enum class Code { Source, Binary, Il };

    std::string configId;
    std::string kernel;
    std::string device;
    Code codeKind = Code::Source;
    std::shared_ptr<const std::string> code;
    std::string options;
    /// The source includes files, which are looked for from this folder. Empty for a program that is whole.
    std::string includesFrom;
    bool nonUniformGroups = false;
    bool usesLocalMemory = false;
    Geometry geometry;
    std::vector<Memory> memory; ///< parents come before their views
    std::vector<Sampler> samplers;
    std::vector<Argument> arguments;
};

/// Writes the copy into a capture as the problem file `name`, with each content that the capture lacks. A file of that
/// name stays unless `replace` is set. Returns why not where that would take the contents past `maxBytes`. Safe across
/// threads and processes. Throws Error.
std::optional<std::string> storeCopy(const LaunchCopy& copy, const std::string& folder, const std::string& name,
                                     bool replace, std::uint64_t maxBytes);

/// The reason that is given for such a launch.
std::string overSizeCap(std::uint64_t bytes, std::uint64_t maxBytes);

} // namespace ndtune
