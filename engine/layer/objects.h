#pragma once

#include "engine/capture/launchkey.h"
#include "engine/layer/next.h"

#include <atomic>
#include <cstdint>
#include <cstring>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <tuple>

namespace ndtune {
struct RewrittenKernel;
}

namespace ndtune::layer {

class RewrittenProgram;
struct Site;

using Bytes = std::shared_ptr<const std::string>;

/// What a program object was made from, and how it was built.
struct ProgramCode {
    enum class Form { Source, Il, Binary, Linked, BuiltIn };
    struct Binary {
        std::string hash;
        Bytes content;
    };

    Form form = Form::Source;
    std::string hash;
    std::string verbatimHash; ///< of a source with its inert text, where it has any
    /// The source or IL, where copies are kept and it alone makes the program.
    Bytes content;
    /// A source that includes files, where samples are kept, and the working folder in which it was built.
    Bytes includingSource;
    std::string workingFolder;
    std::string programScopeVariable; ///< the name of one, where copies are kept
    std::map<cl_device_id, Binary> binaries;
    std::string options; ///< of the latest build
    std::map<cl_device_id, std::string> deviceOptions;

    /// Each of a program's devices can have a build of its own.
    const std::string& optionsOn(cl_device_id device) const
    {
        const auto own = deviceOptions.find(device);
        return own != deviceOptions.end() ? own->second : options;
    }
};

struct ProgramIdentity {
    ProgramTag tag;
    bool guessed = false; ///< a binary that is only taken to come from that source
    /// The tag of the source with its inert text. Older tables and captures have this one.
    std::optional<ProgramTag> verbatimTag;
    std::string sourceHash; ///< in full, where the program was made from its source
};

/// What to do with launches of one geometry.
struct LaunchPlan {
    Site* site = nullptr;
    Size3 lws = driverChoice; ///< where the site's row is applied
    bool sharesSite = false;  ///< with launches of similar sizes
};

/// The plans for the kernels of one name in one build.
struct KernelPlans {
    std::mutex mutex;
    /// The flag marks a plan for launches whose arguments are not the ones compiled into their row's kernel.
    std::map<std::tuple<cl_device_id, Geometry, bool>, LaunchPlan> plans;
};

/// One build of a program, with what has been worked out about it.
struct Build {
    explicit Build(ProgramCode code) : code(std::move(code)) {}

    const ProgramCode code;
    std::mutex mutex;
    std::map<std::string, KernelPlans> kernels;
    std::map<cl_device_id, ProgramIdentity> identities;
    std::map<cl_device_id, Bytes> fetchedBinaries;
    std::map<std::pair<const RewrittenKernel*, cl_device_id>, std::shared_ptr<RewrittenProgram>> rewrites;
};

/// What a kernel's argument can be, other than plain bytes.
enum class ObjectKind { None, Memory, Sampler, Pipe, Graphics, SharedVirtualMemory };

/// A range of bytes in a device's allocation, or in the host's memory where `allocation` is null.
struct MemoryExtent {
    const void* allocation = nullptr;
    std::uintptr_t start = 0;
    std::uintptr_t end = 0;
};

/// A living object that can be a kernel's argument.
struct ArgumentObject {
    ObjectKind kind = ObjectKind::None;
    MemoryExtent extent;      ///< of a buffer or an image
    std::uint64_t serial = 0; ///< tells it from a released object that had the same handle
};

struct Argument {
    std::size_t size = 0; ///< 0 until it is set
    std::string bytes;    ///< empty where the program passed none, as for local memory
    ObjectKind object = ObjectKind::None;
    bool isLocal = false;
    MemoryExtent extent;
    std::uint64_t serial = 0; ///< of the object; 0 for none

    /// The bytes as a handle; null where they are too few or too many for one.
    void* pointer() const
    {
        void* handle = nullptr;
        if (bytes.size() == sizeof(handle))
            std::memcpy(&handle, bytes.data(), sizeof(handle));
        return handle;
    }
};

/// OpenCL lets one thread at a time change a kernel, so this needs no lock.
struct Kernel {
    std::shared_ptr<Build> build;
    std::string name;
    /// Retained, because some drivers refuse queries on a program that its owner has released.
    std::shared_ptr<_cl_program> program;
    KernelPlans* plans = nullptr;    ///< the build's
    std::vector<Argument> arguments; ///< only where the layer follows them
    bool reachesSharedMemory = false;
    bool hasOwnScheduling = false;
};

/// A queue that has profiling only because the layer asked for it.
struct ProfiledQueue {
    bool hidden = false;
    std::vector<cl_queue_properties> givenProperties;
};

} // namespace ndtune::layer
