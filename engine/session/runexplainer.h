#pragma once

#include "engine/explain/stageexplainer.h"
#include "engine/search/run.h"
#include "engine/session/tuningunit.h"

#include <functional>

namespace ndtune {

/// Explains the configurations of a run, live or reopened, with no need of its device. Of a pipeline that is tuned as a
/// whole it explains one stage. Use it from one thread at a time. Calls throw InputError and Stopped.
class RunExplainer {
public:
    /// It reads the run's problem, so a recorded space has none. It uses the device's peaks where measuredPeaks has
    /// cached them, or with `lanes` models a generic GPU.
    explicit RunExplainer(const RunInfo& info, std::optional<std::uint32_t> lanes = {});

    /// With hazards and findings, from a trace that usually takes a few tenths of a second. `measuredMs` is the
    /// configuration's time in the run, or 0.
    Explanation explain(const Configuration& configuration, double measuredMs, const std::stop_token& stop = {});
    /// For maps: the figures alone, in under a millisecond once those parameter values have been traced.
    Explanation estimate(const Configuration& configuration, double measuredMs = 0, const std::stop_token& stop = {});
    std::optional<bool> dependsOnGroup(const Configuration& configuration, const std::stop_token& stop = {});

private:
    StageExplainer& explainerOf(const Configuration& configuration, const std::stop_token& stop);
    Size3 sizeOf(const Configuration& configuration) const;

    TuningUnit m_unit;
    std::size_t m_stage = 0;
    Values m_builtParameters; ///< those that the kernel's facts are known for
    KernelInfo m_kernel;
    DeviceModel m_model;
    std::map<Values, std::unique_ptr<StageExplainer>> m_explainers;
};

/// For Result::explanations: the baseline, and the winner if there is one. Empty where the result has no times.
std::vector<ExplainedSize> explainResult(const RunInfo& info, const Result& result, const std::stop_token& stop);

/// For SearchRequest::model: predicted times of the local sizes at the origin's parameters. It is empty where it would
/// not help: on a CPU, in a pipeline, and for a kernel that depends on its group or cannot be traced.
std::function<std::optional<double>(const Configuration&)> localSizeModel(const TuningUnit& unit, const RunInfo& info,
                                                                          const std::stop_token& stop);

} // namespace ndtune
