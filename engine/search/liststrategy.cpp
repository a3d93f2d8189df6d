#include "engine/base/format.h"
#include "engine/search/effort.h"
#include "engine/search/searchstate.h"

#include <algorithm>
#include <numeric>

namespace ndtune {

namespace {

/// The first batches are small, because the cost of a launch is not known yet.
constexpr std::size_t firstListBatch = 4;
/// A batch of this size also launches the baseline, which shows any drift.
constexpr std::size_t batchWithBaseline = 16;

/// Tries every candidate once, in the order of the space.
class ListStrategy : public Strategy {
public:
    explicit ListStrategy(SearchState& state) : m_state(state) {}

    void explore() override
    {
        std::vector<std::size_t> points(m_state.device.info().space->size());
        std::iota(points.begin(), points.end(), 0U);
        launchEach(m_state, points);
    }

private:
    SearchState& m_state;
};

} // namespace

bool launchEach(SearchState& state, const std::vector<std::size_t>& points, double laterRepeats)
{
    BudgetedExecutor& device = state.device;
    const Work reserve = finishingReserve(device, {});
    for (std::size_t next = 0; next < points.size();) {
        device.expect(reserve +
                      Work{std::min(static_cast<double>(points.size() - next), device.launchesLeft()), laterRepeats});
        const std::size_t usual = std::clamp(next, firstListBatch, usualBatch);
        const std::size_t count = device.affordable(device.batchSize(device.freshMs(), usual, largestBatch), reserve);
        std::vector<Configuration> batch;
        for (; next < points.size(); ++next) {
            Configuration candidate = device.info().space->configuration(points[next]);
            if (device.find(candidate) != nullptr)
                continue;
            if (batch.size() == count)
                break;
            batch.push_back(std::move(candidate));
        }
        if (batch.size() >= batchWithBaseline && !device.traits().exact &&
            device.affords(reserve + Work{.fresh = static_cast<double>(batch.size()), .baselines = 1}))
            batch.push_back(state.baseline);
        if ((count == 0 && next < points.size()) || !device.launch(batch, Phase::Explore)) {
            if (!device.stopped())
                state.warn(formatText("the budget ran out before all {} candidates were tried; mode auto makes "
                                      "better use of a small budget",
                                      points.size()));
            return false;
        }
    }
    return true;
}

std::unique_ptr<Strategy> listStrategy(SearchState& state)
{
    return std::make_unique<ListStrategy>(state);
}

} // namespace ndtune
