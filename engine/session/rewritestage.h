#pragma once

#include "engine/rewrite/rewriter.h"
#include "engine/session/tuningunit.h"

#include <memory>

namespace ndtune {

/// The kernel of one stage of a problem, read by the analyser so that it can be rewritten.
class RewritableStage {
public:
    /// The unit must have one stage. Throws AnalyserError and Stopped.
    RewritableStage(const TuningUnit& unit, const Values& parameters, const RewriteOptions& options,
                    const std::stop_token& stop);

    const TuningUnit& unit() const { return m_unit; }
    const StageSpec& spec() const { return m_unit.problem->stages[m_unit.scope.first]; }
    const AnalysedKernel& kernel() const { return m_kernel; }
    const OriginalLaunch& launch() const { return m_launch; }

    /// Throws RewriteRefused and InputError.
    std::shared_ptr<const RewrittenKernel> rewrite(const Recipe& recipe) const;
    /// With the terms and the launch in front of it.
    std::string patch(const RewrittenKernel& rewritten, const Size3& lws) const;

private:
    void readArguments(const RewriteOptions& options);

    TuningUnit m_unit;
    Variables m_variables;
    AnalysedKernel m_kernel;
    OriginalLaunch m_launch;
    OriginalProgram m_original;
};

/// The recipe that a configuration names; empty for the original kernel.
std::string recipeOf(const Configuration& configuration);
Configuration withRecipe(Configuration configuration, const std::string& recipe);

/// How to launch a coarsened or reordered kernel, in a sentence; empty for any other.
std::string describeLaunch(const LaunchMapping& mapping);

} // namespace ndtune
