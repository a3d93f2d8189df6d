#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ndtune {

/// A kernel as its source declares it. No compiler is involved, so macros are not expanded.
struct KernelSignature {
    struct Argument {
        enum class Kind { Buffer, Local, Scalar, Image, Sampler };
        std::string name;
        std::string type; ///< without qualifiers or stars
        Kind kind = Kind::Scalar;
        bool readOnly = false;
    };

    std::string name;
    std::vector<Argument> arguments;
    unsigned dimensions = 1; ///< as far as its calls of get_global_id and the like tell
};

std::vector<KernelSignature> findKernels(std::string_view source);

/// A first problem for a kernel, as text for a user to correct.
struct ProblemDraft {
    struct Argument {
        KernelSignature::Argument declared;
        std::string type;  ///< a buffer's, which differs from the declared one where that is no OpenCL type
        std::string value; ///< a buffer's count, an image's "width, height", local bytes, or a number
        std::string fill;  ///< "random", "scene" or a number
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
