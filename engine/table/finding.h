#pragma once

#include <optional>
#include <string>

namespace ndtune {

/// Something that a reader or a check has to say about a table.
struct Finding {
    enum class Level { Note, Warning, Error };

    Level level = Level::Warning;
    std::string kind; ///< a stable word for scripts, such as "duplicate"
    std::string message;
    std::size_t line = 0; ///< 0 where there is none
};

/// "note", "warning", "error".
inline std::string toString(Finding::Level level)
{
    return level == Finding::Level::Error ? "error" : level == Finding::Level::Warning ? "warning" : "note";
}

/// "file:line: message".
inline std::string located(const Finding& finding, const std::string& file)
{
    return file + (finding.line > 0 ? ":" + std::to_string(finding.line) : "") + ": " + finding.message;
}

} // namespace ndtune
