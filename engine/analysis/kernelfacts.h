#pragma once

#include "engine/analysis/analyserclient.h"
#include "engine/analysis/kernelsource.h"
#include "engine/base/size3.h"
#include "engine/data/elementtype.h"

#include <optional>
#include <string>
#include <vector>

namespace ndtune {

// What a kernel's syntax tree tells, through macros, includes and the functions that it calls. Places are in the
// user's files; for what comes from a macro, the place is the macro's use.

/// Something that the kernel does with a scalar argument.
struct ScalarUse {
    enum class Role {
        Bound,     ///< a work-item's position along `axis` is compared with it
        LoopBound, ///< it limits a loop
        Stride,    ///< it multiplies a position or a loop's counter in an index of `buffer`
        Offset,    ///< it is added to an index of `buffer`
        Divisor,
        Condition, ///< it decides a branch in some other way
    };

    Role role = Role::Condition;
    std::optional<unsigned> axis;
    std::optional<std::size_t> buffer; ///< among the arguments
    Place place;

    template <typename Archive>
    void serialize(Archive& archive)
    {
        archive(role, axis, buffer, place);
    }
};

/// A number, a vector or an array of them inside a structure.
struct MemberFacts {
    std::string name; ///< "size.x" in a nested structure
    std::uint64_t offset = 0;
    ElementType type;
    std::uint64_t count = 1;

    template <typename Archive>
    void serialize(Archive& archive)
    {
        archive(name, offset, type, count);
    }
};

struct ArgumentFacts {
    enum class Kind { Buffer, Local, Scalar, Image, Sampler, Other };

    std::string name;
    Kind kind = Kind::Scalar;
    /// Of a scalar, or of what a pointer points to, with typedefs resolved: "float4", "image2d_t", "struct Ray".
    std::string typeName;
    std::optional<ElementType> type; ///< where that is a number or a vector
    std::uint64_t bytes = 0;
    std::vector<MemberFacts> members; ///< where it is a structure
    /// What a buffer is used as, where its pointer is always cast; Float, Half, Int or UInt for an image's pixels.
    std::optional<ElementType> accessedAs;

    bool readOnly = false; ///< declared const, __constant or read_only
    bool read = false;
    bool written = false;
    bool atomic = false;
    bool holdsIndices = false; ///< its values go into an index, a coordinate or a loop's bound
    bool followsItem = false;  ///< an address in it differs from work-item to work-item, all through the launch
    std::vector<ScalarUse> uses;

    template <typename Archive>
    void serialize(Archive& archive)
    {
        archive(name, kind, typeName, type, bytes, members, accessedAs, readOnly, read, written, atomic, holdsIndices,
                followsItem, uses);
    }
};

/// A place where the kernel can tell how the launch is cut into groups.
struct GroupUse {
    enum class Kind { LocalId, LocalSize, GroupId, GroupCount, Barrier, LocalMemory, SubGroup, WorkGroupFunction };

    Kind kind = Kind::LocalId;
    std::string name; ///< of the function or the variable
    Place place;

    template <typename Archive>
    void serialize(Archive& archive)
    {
        archive(kind, name, place);
    }
};

/// A __local variable that the kernel declares.
struct LocalArray {
    std::string name;
    std::vector<std::uint64_t> extents; ///< outermost first
    std::uint64_t bytes = 0;
    Place place;

    template <typename Archive>
    void serialize(Archive& archive)
    {
        archive(name, extents, bytes, place);
    }
};

struct KernelFacts {
    std::string name;
    Place place;
    std::vector<ArgumentFacts> arguments;
    unsigned dimensions = 1;

    /// In the order of execution. Ids and sizes that only add up to the global id or size are left out.
    std::vector<GroupUse> groupUses;
    std::vector<LocalArray> localArrays;
    Size3 requiredSize{}; ///< reqd_work_group_size, or zeros
    /// The group that the source seems to be written for, from its fixed local arrays and from constants that
    /// multiply the group's id. Zero along an axis of which nothing tells.
    Size3 impliedSize{};
    Place impliedAt;
    bool impliedByArrays = false; ///< alone, so that a smaller group may do as well
    /// Buffers, among the arguments, with a result for each group: written at an index from the group's id alone.
    std::vector<std::size_t> perGroupOutputs;
    std::vector<Place> atomics;

    /// Whether another local size could give another result.
    bool dependsOnGroup() const { return !groupUses.empty(); }

    template <typename Archive>
    void serialize(Archive& archive)
    {
        archive(name, place, arguments, dimensions, groupUses, localArrays, requiredSize, impliedSize, impliedAt,
                impliedByArrays, perGroupOutputs, atomics);
    }
};

struct FactsRequest {
    KernelSource source;
    std::string kernel;

    template <typename Archive>
    void serialize(Archive& archive)
    {
        archive(source, kernel);
    }
};

/// Throws AnalyserError, also where the source does not compile or lacks the kernel, and Stopped.
KernelFacts kernelFacts(const KernelSource& source, const std::string& kernel, const AnalyserOptions& options = {});

} // namespace ndtune
