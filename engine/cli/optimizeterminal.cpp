#include "engine/cli/optimizeterminal.h"

#include "engine/base/text.h"
#include "engine/cli/console.h"

#include <algorithm>
#include <cstdio>
#include <utility>

#include <unistd.h>

namespace ndtune {

OptimizeTerminal::OptimizeTerminal(bool verbose) : m_verbose(verbose), m_isTerminal(::isatty(STDERR_FILENO) != 0) {}

OptimizeTerminal::~OptimizeTerminal()
{
    showStatus("");
}

void OptimizeTerminal::showStatus(const std::string& text)
{
    // A line that wraps could not be erased.
    constexpr std::size_t width = 79;
    if (m_isTerminal && std::exchange(m_status, text) != text)
        std::fputs(("\r" + printable(text).substr(0, width) + "\x1b[K").c_str(), stderr);
}

void OptimizeTerminal::stepped(const OptimizeProgress& progress)
{
    const bool isNew =
        !m_step || (progress.kernel.empty() ? m_step->step != progress.step
                                            : m_step->kernel.empty() || m_step->number != progress.number);
    if (isNew && !m_isTerminal)
        printNote(toString(progress));
    showStatus(toString(progress));
    m_step = progress;
    m_sinceStep = {};
}

void OptimizeTerminal::progressed(const Progress&)
{
    if (!m_step || !m_step->secondsLeft)
        return;
    OptimizeProgress now = *m_step;
    now.secondsLeft = std::max(0.0, *now.secondsLeft - m_sinceStep.seconds());
    showStatus(toString(now));
}

void OptimizeTerminal::profiled(const OptimizeReport& report)
{
    showStatus("");
    m_said = profileSummary(report);
    std::ranges::for_each(m_said, printNote);
}

void OptimizeTerminal::updated(const OptimizeReport& report)
{
    const std::vector<std::string> lines = profileSummary(report);
    // The first line gives the profile's times, which later runs refine.
    for (auto line = lines.begin() + 1; line != lines.end(); ++line) {
        if (std::ranges::count(m_said, *line) != 0)
            continue;
        showStatus("");
        printNote(m_said.emplace_back(*line));
    }
}

void OptimizeTerminal::noted(Severity severity, const std::string& text)
{
    if (!m_verbose)
        return;
    showStatus("");
    (severity == Severity::Warning ? printWarning : printNote)(text);
}

} // namespace ndtune
