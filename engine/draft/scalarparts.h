#pragma once

#include "engine/analysis/indexmodel.h"
#include "engine/draft/argumentname.h"

namespace ndtune {

/// One number of a scalar argument: all of it, a vector's lane, or part of a structure.
struct ScalarPart {
    std::size_t argument = 0;
    std::string name;     ///< "size", "size.y", "params.gain"
    ArgumentName meaning; ///< of that name without the lane
    Scalar type = Scalar::Int;
    std::uint64_t offset = 0;
    std::optional<std::size_t> symbol; ///< in the model
    std::int64_t block = 1;            ///< the symbol counts blocks of this size

    // What the model shows.
    bool isUsed = false;
    bool multipliesPosition = false; ///< in an address
    bool shiftsPosition = false;     ///< it is only ever added to or subtracted from one
    bool isSubtracted = false;       ///< from an address; or it is added to a position before that is compared
    bool shrinksStep = false;        ///< it takes away from the distance between groups, as a halo does
    /// One buffer is accessed at several multiples of it, as in a[i + n] and a[i + 2 * n].
    bool separatesPlanes = false;
    bool divides = false;
    bool isCompared = false; ///< an integer with another argument or a constant, or a real with anything
};

/// In the order of the signature. It changes the model as countInBlocks does.
std::vector<ScalarPart> scalarParts(ModelledKernel& kernel);

/// The comparison's difference with the sign that makes it grow with the work-item's position, if it has one.
std::optional<Polynomial> positionTest(const IndexModel& model, const IndexComparison& comparison);

/// Whether the address holds group id * argument + local id along the axis, which makes the argument the group's size.
bool givesGroupSize(const IndexModel& model, std::size_t argument, std::size_t axis);

/// Whether a term differs between work-items or turns of a loop.
bool termVaries(const IndexModel& model, const Polynomial::Factors& factors);

} // namespace ndtune
