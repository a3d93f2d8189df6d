#pragma once

#include "engine/base/stopwatch.h"
#include "engine/search/observer.h"

namespace ndtune {

/// Logs to standard error, with a progress line where that is a terminal.
class TerminalObserver : public RunObserver {
public:
    /// With `printResults`, each run is summed up on standard output as it ends.
    explicit TerminalObserver(bool printResults);
    ~TerminalObserver() override;

    void progressed(const Progress& progress) override;
    void finished(const Run& run) override;
    void noted(Severity severity, const std::string& text) override;

private:
    void clearLine();

    bool m_printResults;
    bool m_isTerminal;
    bool m_lineShown = false;
    Stopwatch m_sinceDrawn;
};

} // namespace ndtune
