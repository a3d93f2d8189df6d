#pragma once

#include "engine/analysis/kernellist.h"

namespace ndtune {

/// A .cl file, and how its project builds it.
struct KernelFileRequest {
    std::string path;
    std::vector<std::string> includeFolders;
    std::string options; ///< such as -DRADIUS=2

    bool operator==(const KernelFileRequest&) const = default;
};

struct KernelFile {
    KernelFileRequest request;
    /// Definitions for macros that the source needs and the request lacks, such as -DT=float.
    std::vector<std::string> guessedDefines;
    KernelSource source; ///< with those among its options
    /// Those that the file itself declares; those of its includes only where it has none.
    std::vector<KernelFacts> kernels;
    std::vector<HiddenKernel> hidden;
    /// Clang's first error where it cannot read the source, which the user's compiler may still accept.
    std::string fault;

    /// With no name, the only kernel. Throws InputError, naming the kernels or the #if that hides this one.
    const KernelFacts& kernel(const std::string& name) const;
};

/// Throws InputError, also for a missing include or macro and where it spells out no kernel; AnalyserError; and
/// Stopped.
KernelFile readKernelFile(const KernelFileRequest& request, const std::stop_token& stop = {});

/// "-DNAME=VALUE" for a build's options, without blanks. Throws InputError.
std::string defineOption(const std::string& definition);

} // namespace ndtune
