#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ndtune {

/// A kernel as its source declares it. No compiler is involved: the source's own macros and typedefs are
/// followed, and those of a build's options are unknown.
struct KernelSignature {
    struct Argument {
        enum class Kind { Buffer, Local, Scalar, Image, Sampler };
        std::string name;
        std::string type; ///< without qualifiers or stars
        Kind kind = Kind::Scalar;
        bool readOnly = false;
        std::size_t structureBytes = 0; ///< where the type is a structure whose size can be told
    };

    std::string name;
    std::vector<Argument> arguments;
    unsigned dimensions = 1; ///< as far as its calls of get_global_id and the like tell
};

std::vector<KernelSignature> findKernels(std::string_view source);

/// A file's kernels, read with what it includes; those of its includes only where it has none. Throws InputError.
std::vector<KernelSignature> findKernelsInFile(const std::string& path);

/// A first problem for a kernel, as text for a user to correct.
struct ProblemDraft {
    struct Argument {
        KernelSignature::Argument declared;
        std::string type; ///< a buffer's, which differs from the declared one where that is no OpenCL type
        std::string
            value;        ///< a buffer's count, an image's "width, height", local bytes, a number, or hexadecimal bytes
        std::string fill; ///< "random", "scene" or a number
    };

    std::string source;
    std::string kernel;
    std::string sizes;  ///< "width = 1920, height = 1080"
    std::string global; ///< "width, height"
    std::string options;
    std::vector<Argument> arguments;
};

/// Guesses sizes and values from the arguments' names and types.
ProblemDraft draftProblem(const KernelSignature& kernel, const std::string& sourcePath);

/// The problem file. Throws InputError for sizes that are not NAME = INTEGER, or for a missing value.
std::string problemText(const ProblemDraft& draft);

} // namespace ndtune
