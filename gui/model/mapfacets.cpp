#include "gui/model/mapfacets.h"

#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"

#include <algorithm>
#include <set>
#include <utility>

namespace ndtune {

namespace {

/// The newest first, after the shown one. `bySize` gives one run of each global size on the shown run's device, and
/// else every run at its size.
std::vector<RunPointer> relatedRuns(const TargetDocument& target, const RunDocument& shown, bool bySize)
{
    std::vector<RunPointer> related;
    std::set<Values> sizes{shown.info().sizes};
    for (auto each = target.runs().rbegin(); each != target.runs().rend(); ++each) {
        const RunDocument& run = **each;
        if (&run == &shown || run.stage() != shown.stage())
            continue;
        const bool comparable = run.info().device.name == shown.info().device.name &&
                                run.origin().fingerprint == shown.origin().fingerprint;
        if (bySize ? comparable && sizes.insert(run.info().sizes).second : run.info().sizes == shown.info().sizes)
            related.push_back(*each);
    }
    return related;
}

std::vector<MapFacet> slicesOf(const RunPointer& run, const MapProjection& projection, const std::string& name,
                               std::size_t room)
{
    const RunIndex& index = run->index();
    const auto found = std::ranges::find(index.axes(), name, &Axis::name);
    const auto axis = static_cast<std::size_t>(found - index.axes().begin());
    std::vector<double> fastest(found->values.size(), HUGE_VAL);
    for (std::size_t trial = 0; trial < index.size(); ++trial) {
        if (const int at = index.coordinate(trial, axis); at != RunIndex::absent && index.works(trial)) {
            double& ms = fastest[static_cast<std::size_t>(at)];
            ms = std::min(ms, trial == index.winner() ? 0 : index.workingMs(trial));
        }
    }
    std::vector<std::size_t> places = sortedPlaces(fastest, false);
    // The driver's choice is in every slice of a local size.
    if (found->localDimension() && toNumber(found->values.front()) == 0.0)
        std::erase(places, 0);
    const std::size_t all = places.size();
    places.resize(std::min(all, room));
    std::ranges::sort(places);
    std::vector<MapFacet> facets;
    for (const std::size_t place : places) {
        MapFacet& facet = facets.emplace_back(
            MapFacet{run, projection, axisTitle(name) + " = " + toQt(toString(found->values[place]))});
        facet.projection.fixed[name] = found->values[place];
    }
    if (places.size() < all)
        facets.back().caption += QString(" (best %1 of %2)").arg(places.size()).arg(all);
    return facets;
}

} // namespace

std::vector<SideBySide> sideBySideChoices(const TargetDocument& target, const RunDocument& run,
                                          const MapProjection& projection)
{
    using enum SideBySide::Kind;
    std::vector<SideBySide> choices{{}};
    for (const Axis& axis : run.index().axes()) {
        if (varies(axis) && axis.name != projection.x && axis.name != projection.y)
            choices.push_back({Slices, axis.name});
    }
    if (!relatedRuns(target, run, true).empty())
        choices.push_back({Sizes, {}});
    if (!relatedRuns(target, run, false).empty())
        choices.push_back({Runs, {}});
    return choices;
}

std::vector<MapFacet> facetsOf(const TargetDocument& target, const RunPointer& run, const MapProjection& projection,
                               const SideBySide& choice, std::size_t room)
{
    using enum SideBySide::Kind;
    if (choice.kind == None)
        return {{run, projection}};
    if (choice.kind == Slices)
        return slicesOf(run, projection, choice.axis, room);
    std::vector<RunPointer> runs = relatedRuns(target, *run, choice.kind == Sizes);
    runs.insert(runs.begin(), run);
    runs.resize(std::min(runs.size(), room));
    std::ranges::sort(runs, {}, [&](const RunPointer& each) {
        return std::pair(volume(each->info().rules.gws),
                         std::ranges::find(target.runs(), each) - target.runs().begin());
    });
    std::vector<MapFacet> facets;
    for (const RunPointer& each : runs) {
        const QString version = target.isEditable() ? QString("v%1 · ").arg(target.versionOf(*each)) : "";
        facets.push_back(
            {each, projection, choice.kind == Sizes ? extentText(each->info().rules.gws) : version + each->title()});
    }
    return facets;
}

} // namespace ndtune
