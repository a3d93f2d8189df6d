#pragma once

#include "engine/analysis/kernelfacts.h"

namespace ndtune {

/// A kernel in a branch that is not compiled.
struct HiddenKernel {
    std::string name;
    std::string condition; ///< the outermost directive that hides it: "#ifdef SIGN"
    Place place;           ///< of that directive

    template <typename Archive>
    void serialize(Archive& archive)
    {
        archive(name, condition, place);
    }
};

struct SourceFault {
    enum class Missing { Nothing, Include, Type, Value, Function };

    Place place;
    std::string message;
    Missing missing = Missing::Nothing;
    std::string missingName;

    template <typename Archive>
    void serialize(Archive& archive)
    {
        archive(place, message, missing, missingName);
    }
};

/// What a source declares, also where it does not compile.
struct KernelList {
    std::vector<KernelFacts> kernels; ///< with what their declarations and the names in their bodies tell
    std::vector<HiddenKernel> hidden;
    std::vector<SourceFault> faults;

    template <typename Archive>
    void serialize(Archive& archive)
    {
        archive(kernels, hidden, faults);
    }
};

/// Throws AnalyserError and Stopped.
KernelList listKernels(const KernelSource& source, const AnalyserOptions& options = {});

} // namespace ndtune
