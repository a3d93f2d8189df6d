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

/// What some releases of an application make of a file.
struct ReaderVerdict {
    enum class Outcome { Reads, Refuses, Misreads };
    std::string releases; ///< "ACL 21.02 and later"
    Outcome outcome = Outcome::Reads;
    std::size_t line = 0;
    std::string cause;

    bool reads() const { return outcome == Outcome::Reads; }
    /// "ACL 21.02 and later would refuse it at line 3: it is blank".
    std::string text() const
    {
        const char* verb = outcome == Outcome::Refuses ? " would refuse it at line " : " would misread line ";
        return releases + (reads() ? " can read it" : verb + std::to_string(line) + ": " + cause);
    }
};

} // namespace ndtune
