#pragma once

#include "engine/qt/spacegrid.h"
#include "gui/model/targetdocument.h"

#include <QString>

#include <string>
#include <vector>

namespace ndtune {

/// One of the maps that stand side by side.
struct MapFacet {
    enum class Shows { Time, Ratio, RelativeRatio, Figure };

    RunPointer run;
    MapProjection projection;
    QString caption;
    Shows shows = Shows::Time;

    bool operator==(const MapFacet&) const = default;
};

/// What varies from one map to the next.
struct SideBySide {
    enum class Kind { None, Slices, Sizes, Runs };

    Kind kind = Kind::None;
    std::string axis; ///< of the slices

    bool operator==(const SideBySide&) const = default;
};

/// The ways in which this run can be spread over several maps, None first.
std::vector<SideBySide> sideBySideChoices(const TargetDocument& target, const RunDocument& run,
                                          const MapProjection& projection);
/// At most `room` maps, with the shown run among them. Of too many slices the fastest stay, and of runs the newest.
std::vector<MapFacet> facetsOf(const TargetDocument& target, const RunPointer& run, const MapProjection& projection,
                               const SideBySide& choice, std::size_t room);

} // namespace ndtune
