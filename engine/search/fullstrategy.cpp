#include "engine/search/effort.h"
#include "engine/search/random.h"
#include "engine/search/searchstate.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ndtune {

namespace {

// As many rounds as fit into ten seconds. Five give a usable median, and 31 one that is good to about 1%.
constexpr double allRoundsMs = 10'000;
constexpr double fewestRounds = 5;
constexpr double mostRounds = 31;
// Nobody needs to know exactly how slow a clear loser is: it gets three samples, and a hopeless one a single sample.
constexpr double loserSlowdown = 4;
constexpr std::size_t loserSamples = 3;
constexpr double hopelessSlowdown = 30;

/// Samples every configuration in shuffled rounds, often enough for the run to serve as a recorded space.
class FullStrategy : public Strategy {
public:
    explicit FullStrategy(SearchState& state) : m_state(state), m_device(state.device), m_random(m_device.info().seed)
    {
    }

    void explore() override
    {
        std::vector<std::size_t> points(m_device.info().space->size());
        std::iota(points.begin(), points.end(), 0U);
        m_random.shuffle(points);
        const bool exact = m_device.traits().exact;
        if (launchEach(m_state, points, exact ? 0 : (fewestRounds - 1) * static_cast<double>(points.size())) && !exact)
            sampleInRounds();
    }

private:
    void sampleInRounds()
    {
        const std::vector<LogTimeEstimate> working = m_device.estimates().working;
        double roundMs = 0;
        for (const LogTimeEstimate& time : working)
            roundMs += std::min(std::exp(time.value), loserSlowdown * m_device.repeatMs());
        const auto rounds = static_cast<std::size_t>(std::clamp(allRoundsMs / roundMs, fewestRounds, mostRounds));
        const Work reserve = finishingReserve(m_device, m_state.ranking().gain());
        for (std::size_t round = 2; round <= rounds; ++round) {
            std::vector<Configuration> due;
            for (const LogTimeEstimate& time : working) {
                const Trial& trial = m_device.trial(time.trial);
                const double slowdown = std::exp(time.value - working.front().value);
                const std::size_t wanted = slowdown < loserSlowdown      ? round
                                           : slowdown < hopelessSlowdown ? std::min(round, loserSamples)
                                                                         : 1;
                if (trial.status == Status::Ok && trial.timesMs().size() < wanted)
                    due.push_back(trial.configuration);
            }
            m_random.shuffle(due);
            m_device.expect(reserve + Work{.repeats = static_cast<double>(due.size() * (rounds + 1 - round))});
            while (!due.empty()) {
                const auto count =
                    std::min(due.size(), m_device.batchSize(m_device.repeatMs(), usualBatch, largestBatch));
                const std::vector batch(due.end() - static_cast<std::ptrdiff_t>(count), due.end());
                due.resize(due.size() - count);
                if (!m_device.affords(reserve + Work{.repeats = static_cast<double>(count)}) ||
                    !m_device.launch(batch, Phase::Explore))
                    return;
            }
        }
    }

    SearchState& m_state;
    BudgetedExecutor& m_device;
    Random m_random;
};

} // namespace

std::unique_ptr<Strategy> fullStrategy(SearchState& state)
{
    return std::make_unique<FullStrategy>(state);
}

} // namespace ndtune
