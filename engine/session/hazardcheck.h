#pragma once

#include "engine/session/unitanalysis.h"

namespace ndtune {

/// Finds the hazards of a unit's configurations by tracing their launches. Calls throw Stopped.
class HazardCheck {
public:
    explicit HazardCheck(UnitAnalysis& analysis) : m_analysis(analysis) {}

    /// The first hazard of the configuration, as a sentence.
    std::optional<std::string> find(const Configuration& configuration);

    /// The same, but cheap enough for every candidate: it traces only a few padded launches, and otherwise draws on the
    /// hazards found so far.
    std::optional<std::string> screen(const Configuration& configuration);

    /// Accepts what a captured program does anyway. Another size may then share a hazard of this configuration where
    /// the kernel cannot tell the two apart, and nowhere else.
    void tolerate(const Configuration& configuration);

private:
    struct Found {
        UnitLaunch launch;
        Hazard hazard;
    };

    bool isIndependent(const UnitLaunch& launch);
    bool isTolerated(const UnitLaunch& launch, const Hazard& hazard);
    std::optional<std::string> infer(const UnitLaunch& launch);
    std::optional<std::string> trace(const UnitLaunch& launch);

    UnitAnalysis& m_analysis;
    std::vector<Found> m_found;
    std::vector<Found> m_tolerated;
    unsigned m_screeningTraces = 0;
};

} // namespace ndtune
