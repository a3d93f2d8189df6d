#pragma once

#include "engine/program/optimizeobserver.h"

#include <string>
#include <vector>

namespace ndtune {

/// Passes the work of retuning named rows on to a job's listener. Each search gets its row's key, each step becomes a
/// note, and the searches' own notes are left out unless they warn.
class RowRetuneObserver : public OptimizeObserver {
public:
    explicit RowRetuneObserver(RunObserver& listener) : m_listener(listener) {}

    void profiled(const OptimizeReport& report) override;
    void stepped(const OptimizeProgress& progress) override;
    void started(const RunInfo& info) override;
    void measured(const Measurement& measurement, bool resumed) override { m_listener.measured(measurement, resumed); }
    void finished(const Run& run) override { m_listener.finished(run); }
    void noted(Severity severity, const std::string& text) override;

private:
    RunObserver& m_listener;
    std::vector<std::string> m_keys; ///< in the order of their searches
    std::string m_searchedKey;
};

} // namespace ndtune
