#pragma once

#include "engine/explain/explanation.h"

#include <map>
#include <memory>
#include <stop_token>
#include <string>

namespace ndtune {

struct Problem;
class Projection;

/// One kernel with its parameters chosen, on one device.
struct ExplainedStage {
    std::shared_ptr<const Problem> problem;
    std::size_t stage = 0;
    Values parameters;
    DeviceInfo device;
    KernelInfo kernel; ///< zeros where it was not built
    DeviceModel model;
};

/// Explains the local sizes of one stage. Making it takes one trace. Calls throw InputError and Stopped.
class StageExplainer {
public:
    StageExplainer(ExplainedStage subject, const std::stop_token& stop);
    ~StageExplainer();

    /// Nothing where the analyser cannot tell.
    std::optional<bool> dependsOnGroup() const { return m_dependsOnGroup; }

    /// From a trace of that very size, with its hazards and findings. `measuredMs` is one launch's time, or 0.
    Explanation explain(const Size3& lws, double measuredMs, const std::stop_token& stop);
    /// From the first trace, in under a millisecond, with no hazards or findings. A kernel that depends on its group
    /// gets only the device's figures.
    Explanation estimate(const Size3& lws, double measuredMs = 0) const;
    /// Explanation::predictedMs of `estimate`, and quicker still.
    std::optional<double> predictMs(const Size3& lws) const;

private:
    TraceProfile traceOf(const Size3& lws, bool withAxes, const std::stop_token& stop) const;
    LaunchShape shapeOf(const Size3& lws) const;
    Workload projected(const LaunchShape& shape) const;
    Explanation describe(const Size3& lws, double measuredMs, const Workload* workload, bool isOwnTrace) const;
    void findBestSize();

    ExplainedStage m_subject;
    std::map<std::string, std::string> m_labels; ///< the kernel's names for a captured launch's buffers
    Size3 m_firstSize;
    TraceProfile m_first;
    std::optional<bool> m_dependsOnGroup;
    std::unique_ptr<Projection> m_projection; ///< null where one trace does not serve other sizes
    std::optional<Size3> m_bestSize;
};

} // namespace ndtune
