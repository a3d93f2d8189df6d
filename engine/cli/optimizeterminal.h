#pragma once

#include "engine/base/stopwatch.h"
#include "engine/program/optimizeobserver.h"

#include <optional>
#include <string>
#include <vector>

namespace ndtune {

/// Shows the progress of `optimize` on standard error: one changing line on a terminal, and else a line for each step.
class OptimizeTerminal : public OptimizeObserver {
public:
    /// With `verbose`, the searches' logs are shown too.
    explicit OptimizeTerminal(bool verbose);
    ~OptimizeTerminal() override;

    void stepped(const OptimizeProgress& progress) override;
    void profiled(const OptimizeReport& report) override;
    void updated(const OptimizeReport& report) override;
    void progressed(const Progress& progress) override;
    void noted(Severity severity, const std::string& text) override;

private:
    void showStatus(const std::string& text);

    bool m_verbose;
    bool m_isTerminal;
    std::optional<OptimizeProgress> m_step;
    Stopwatch m_sinceStep;
    std::string m_status;
    std::vector<std::string> m_said; ///< lines of the profile's summary
};

} // namespace ndtune
