#include "engine/cli/terminalobserver.h"

#include "engine/base/format.h"
#include "engine/cli/console.h"
#include "engine/cli/tunereport.h"

#include <algorithm>
#include <cstdio>
#include <utility>

#include <unistd.h>

namespace ndtune {

TerminalObserver::TerminalObserver(bool printResults)
    : m_printResults(printResults), m_isTerminal(::isatty(STDERR_FILENO) != 0)
{
}

TerminalObserver::~TerminalObserver()
{
    clearLine();
}

void TerminalObserver::clearLine()
{
    if (std::exchange(m_lineShown, false))
        std::fputs("\r\x1b[K", stderr);
}

void TerminalObserver::progressed(const Progress& progress)
{
    constexpr std::size_t width = 16;
    if (!m_isTerminal || (m_lineShown && m_sinceDrawn.seconds() < 0.1))
        return;
    const auto filled = static_cast<std::size_t>(std::clamp(progress.fraction, 0.0, 1.0) * width);
    std::string line = formatText("\r[{:<{}}] {} of {} tried", std::string(filled, '#'), width, progress.tried,
                                  std::max(progress.candidates, progress.tried));
    if (progress.failed > 0)
        line += formatText(", {} failed", progress.failed);
    if (const auto left = progress.secondsLeft)
        line += *left < 100 ? formatText(", {:.0f} s left", *left) : formatText(", {:.0f} min left", *left / 60);
    std::fputs((line + "\x1b[K").c_str(), stderr);
    m_lineShown = true;
    m_sinceDrawn = {};
}

void TerminalObserver::finished(const Run& run)
{
    clearLine();
    if (m_printResults)
        printRun(run);
    if (run.result->verdict == Verdict::Failed)
        printError(run.info.key + ": " + run.result->failure);
}

void TerminalObserver::noted(Severity severity, const std::string& text)
{
    clearLine();
    if (severity == Severity::Warning)
        printWarning(text);
    else
        printNote(text);
}

} // namespace ndtune
