#pragma once

#include "engine/opencl/scoperunner.h"
#include "engine/opencl/verifier.h"

#include <set>

namespace ndtune {

/// Times the launches of one problem's scope, and checks them against the first that passed. DeviceHarness documents
/// the calls.
class CheckedLauncher {
public:
    CheckedLauncher(const Context& context, ProgramCache& programs, Comparer& comparer, Monitor& monitor,
                    const Problem& problem);

    ScopeRunner& runner() { return m_runner; }
    void select(const Scope& scope, PaddingMasks masks);
    /// The next launch reports it.
    void addBuildTime(double ms) { m_buildMs += ms; }

    Outcome launch(const Configuration& configuration, bool check);
    Outcome ensureReference(const Configuration& configuration);
    bool hasLaunched(const Configuration& configuration) const { return m_launched.contains(configuration); }
    std::optional<LaunchSurvey> takeSurvey() { return std::exchange(m_survey, {}); }
    std::vector<std::uint64_t> probe(Probe probe, const Configuration& configuration,
                                     const std::vector<std::uint64_t>& memory);
    std::vector<BufferStates> inspect(const Configuration& configuration, const Configuration& reference);

private:
    void measure(const Configuration& configuration, bool check, Outcome& outcome);
    void judge(std::uint64_t workItems, Outcome& outcome);

    const Context& m_context;
    Comparer& m_comparer;
    Monitor& m_monitor;
    const Problem& m_problem;
    Verifier m_verifier;
    ScopeRunner m_runner;
    std::optional<LaunchSurvey> m_survey;
    std::set<Configuration> m_launched;
    double m_buildMs = 0;
};

} // namespace ndtune
