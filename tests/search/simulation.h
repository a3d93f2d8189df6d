#pragma once

#include "engine/search/random.h"
#include "engine/search/search.h"
#include "engine/space/localsizes.h"

#include <cmath>
#include <functional>

namespace ndtune::test {

/// What comes between a kernel's true time and the one that is measured.
struct Disturbance {
    double noise = 0;       ///< the deviation of the logarithm
    double outlierRate = 0; ///< the share of launches that take 1.5 to 3 times as long
    double drift = 0;       ///< the change from each launch to the next
    double spellRate = 0;   ///< the chance at each launch that a spell of 2.3 times the time starts or ends
};

/// A device that exists as a formula.
class Simulation : public Executor {
public:
    using Times = std::function<double(const Configuration&)>;

    explicit Simulation(Times times, const Disturbance& disturbance = {}, std::uint64_t seed = 1)
        : m_times(std::move(times)), m_disturbance(disturbance), m_random(seed * 7919)
    {
    }

    void launch(std::span<const Launch> batch, const Receiver& receive, const std::stop_token& stop) override
    {
        ++batches;
        for (const Launch& launch : batch) {
            if (stop.stop_requested())
                return;
            Outcome outcome{.ms = m_times(launch.configuration) * disturbance(), .checked = launch.check};
            launches.push_back(launch);
            if (tamper)
                tamper(launch, outcome);
            totalMs += outcome.ms;
            receive(outcome);
        }
    }

    ExecutorTraits traits() const override { return givenTraits; }

    std::function<void(const Launch&, Outcome&)> tamper;
    ExecutorTraits givenTraits;
    std::vector<Launch> launches;
    std::size_t batches = 0;
    double totalMs = 0;

private:
    double disturbance()
    {
        const double normal = m_random.normal();
        m_level *= 1 + m_disturbance.drift;
        m_inSpell = m_inSpell != (m_random.fraction() < m_disturbance.spellRate);
        const double outlier = m_random.fraction() < m_disturbance.outlierRate ? 1.5 + 1.5 * m_random.fraction() : 1;
        return std::exp(m_disturbance.noise * normal) * m_level * outlier * (m_inSpell ? 2.3 : 1);
    }

    Times m_times;
    Disturbance m_disturbance;
    Random m_random;
    double m_level = 1;
    bool m_inSpell = false;
};

/// A search of the local sizes of a made-up GPU.
inline RunInfo localSizeSearch(const Size3& gws, Mode mode = Mode::Auto, std::uint64_t groupLimit = 1024)
{
    RunInfo info;
    info.key = "simulated";
    info.device = {.name = "Simulated", .computeUnits = 16, .maxGroupSize = groupLimit};
    info.kernelInfo = {.maxGroupSize = groupLimit, .preferredMultiple = 32};
    info.rules = launchRules(info.device, info.kernelInfo, gws);
    info.mode = mode;
    LocalSizes sizes = listLocalSizes(info.rules, {.mode = mode});
    info.space = std::make_shared<const Space>(Space::of(sizes.legal));
    info.exclusions = std::move(sizes.excluded);
    return info;
}

/// A search of every combination of the axes' values, from the first of each.
inline RunInfo parameterSearch(std::vector<Axis> axes)
{
    std::vector<Space::Index> indices;
    std::vector<Space::Index> point(axes.size());
    for (std::size_t axis = axes.size(); axis > 0;) {
        indices.insert(indices.end(), point.begin(), point.end());
        for (axis = axes.size(); axis > 0 && ++point[axis - 1] == axes[axis - 1].values.size(); --axis)
            point[axis - 1] = 0;
    }
    RunInfo info;
    info.key = "simulated";
    info.space = std::make_shared<const Space>(std::move(axes), std::move(indices));
    info.baseline = info.origin = info.space->configuration(0);
    return info;
}

inline Run searchQuietly(const SearchRequest& request, Executor& executor)
{
    RunObserver nobody;
    return search(request, executor, nobody, {});
}

/// A smooth valley of local sizes, with 1 ms at its bottom and 1.5 ms for the driver's choice.
inline Simulation::Times valleyAt(const Size3& bottom)
{
    return [bottom](const Configuration& configuration) {
        double ms = 1;
        for (std::size_t axis = 0; axis < 3 && configuration.lws != driverChoice; ++axis)
            ms += 0.1 *
                  std::pow(std::log2(static_cast<double>(configuration.lws[axis]) / static_cast<double>(bottom[axis])),
                           2);
        return configuration.lws == driverChoice ? 1.5 : ms;
    };
}

} // namespace ndtune::test
