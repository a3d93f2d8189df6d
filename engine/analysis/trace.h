#pragma once

#include "engine/base/place.h"
#include "engine/base/size3.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// What a few groups of a launch did when the analyser ran them under Oclgrind. Every place is a line of the file that
// holds the kernel: for a macro or a function of a header, the line that uses it.

namespace ndtune {

enum class MemorySpace { Global, Constant, Local, Private, Image };
enum class AccessKind { Load, Store, Atomic };
enum class HazardKind { OutOfBounds, Race, BarrierDivergence, UninitialisedRead };

/// "global", "constant", "local", "private", "image".
std::string toString(MemorySpace space);
/// "out_of_bounds", "race", "barrier_divergence", "uninitialised_read".
std::string toString(HazardKind kind);

/// Behaviour that OpenCL leaves undefined. Writes of equal values, atomics, and races that leave the output the same
/// in either order of the work-items are not hazards. Nor is a read of uninitialised local memory that has no effect on
/// the output.
struct Hazard {
    HazardKind kind = HazardKind::OutOfBounds;
    Place place;
    std::string buffer; ///< the problem's name for it, or the kernel's for an array; empty for a barrier
    MemorySpace space = MemorySpace::Global;
    AccessKind access = AccessKind::Load;
    Size3 workItem{};        ///< the global id of one work-item that does it
    std::int64_t offset = 0; ///< the first byte of that access
    std::uint64_t bufferBytes = 0;
    Place otherPlace; ///< of the other access of a race
};

/// "blur.cl:12: work-item {63,0,0} reads byte 256 of 'in', which has 256".
std::string toString(const Hazard& hazard);

/// The reads or the writes of one buffer. An atomic operation is both.
struct Traffic {
    std::uint64_t accesses = 0; ///< that were traced, in bounds or not
    std::uint64_t bytes = 0;    ///< distinct, and in bounds
    /// The bytes from `begin` up to `end` hold every traced access. They pass the buffer's ends where the accesses do.
    std::int64_t begin = 0;
    std::int64_t end = 0;
    double launchBytes = 0; ///< an estimate of `bytes` for the whole launch; exact where all of it was traced
};

struct BufferUse {
    std::string name;
    std::uint64_t bytes = 0;
    Traffic read;
    Traffic written;
    // Of `written.accesses`:
    std::uint64_t unchangedWrites = 0; ///< they stored what was there
    std::uint64_t repeatedWrites = 0;  ///< they stored the same as their instruction's last store
    std::uint64_t notFiniteWrites = 0; ///< what they stored, taken as floats, holds a NaN or an infinity
};

struct Trace {
    std::string failure; ///< why the kernel could not be run; all else is then empty

    Size3 gws{};
    Size3 lws{}; ///< as traced, and so never the driver's choice
    /// It has a barrier or local memory, or asks for a local id or size, a group's id or the number of groups.
    bool usesGroup = false;

    std::uint64_t groups = 0; ///< of the launch
    std::uint64_t tracedGroups = 0;
    std::uint64_t finishedItems = 0; ///< work-items that were traced to their end
    std::uint64_t writingItems = 0;  ///< work-items that wrote to a buffer or an image
    double writingShare = 0;         ///< an estimate of the share of the launch's work-items that do
    /// Some work-items ran too long, and were left unfinished. What they would have done later is unknown.
    bool cutShort = false;
    /// Buffers that steer the kernel's addresses or branches, and that an earlier stage fills which was too large to
    /// run. They held their first content, so the figures may be off, and hazards that depend on data are left out.
    std::vector<std::string> guessedBuffers;

    std::vector<Hazard> hazards;    ///< for each kind and buffer, one on each of up to eight lines
    std::vector<BufferUse> buffers; ///< the buffers and images among the arguments, touched or not

    bool ran() const { return failure.empty(); }
    bool isWholeLaunch() const { return ran() && tracedGroups == groups && !cutShort; }
    /// Null where no argument is that buffer.
    const BufferUse* find(std::string_view buffer) const;
    /// What the trace could not see, as a clause; empty where the traced groups ran whole on their real input.
    std::string limitation() const;
};

} // namespace ndtune
