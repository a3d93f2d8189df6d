#include "engine/session/jointspace.h"

#include <map>

namespace ndtune {

namespace {

struct SizeAxis {
    std::size_t stage;
    std::size_t dimension; ///< 3 for the batch size modifier
    std::map<std::int64_t, Space::Index> places;

    std::int64_t valueOf(const Configuration& size) const
    {
        return dimension < 3 ? static_cast<std::int64_t>(size.lws[dimension]) : size.wbsm;
    }
};

/// The first stage's size changes fastest.
IndexTable combinationsOf(const SizeLists& lists, const std::vector<SizeAxis>& axes, const std::stop_token& stop)
{
    std::size_t combinations = 1;
    for (const auto& list : lists)
        combinations *= list.size();
    std::vector<Space::Index> indices;
    for (std::size_t combination = 0; combination < combinations; ++combination) {
        for (const SizeAxis& axis : axes) {
            std::size_t digit = combination;
            for (std::size_t stage = 0; stage < axis.stage; ++stage)
                digit /= lists[stage].size();
            indices.push_back(axis.places.at(axis.valueOf(lists[axis.stage][digit % lists[axis.stage].size()])));
        }
    }
    return {std::move(indices), combinations, stop};
}

} // namespace

Space jointSpace(ParameterSpace parameters, const std::vector<const SizeLists*>& lists,
                 std::vector<std::uint32_t> listsOfPoint, const std::vector<std::string>& stageNames, bool wbsm,
                 const std::stop_token& stop)
{
    std::vector<Axis> axes;
    std::vector<SizeAxis> sizeAxes;
    for (std::size_t stage = 0; stage < stageNames.size(); ++stage) {
        for (std::size_t dimension = 0; dimension < (stage == 0 && wbsm ? 4U : 3U); ++dimension) {
            SizeAxis& sizeAxis = sizeAxes.emplace_back(SizeAxis{stage, dimension, {}});
            Axis& axis = axes.emplace_back();
            axis.name =
                dimension == 3 ? batchSizeAxisName : localAxisName(dimension, stage == 0 ? "" : stageNames[stage]);
            for (const SizeLists* each : lists) {
                for (const Configuration& size : (*each)[stage])
                    sizeAxis.places.try_emplace(sizeAxis.valueOf(size));
            }
            for (auto& [value, place] : sizeAxis.places) {
                place = static_cast<Space::Index>(axis.values.size());
                axis.values.emplace_back(value);
            }
        }
    }
    axes.insert(axes.end(), parameters.axes.begin(), parameters.axes.end());
    std::vector<IndexTable> sizes;
    for (const SizeLists* each : lists)
        sizes.push_back(combinationsOf(*each, sizeAxes, stop));
    return {std::move(axes), std::move(sizes), IndexTable(std::move(parameters.indices), parameters.size, stop),
            std::move(listsOfPoint)};
}

} // namespace ndtune
