#pragma once

#include "engine/program/optimizeoptions.h"
#include "engine/program/proposal.h"

#include <optional>
#include <string>

namespace ndtune {

/// Holds the captured launches, and what an interrupted `optimize` needs to resume: each finished search's result, and
/// the journal. Another command, or other options, find none of these.
class WorkFolder {
public:
    /// Makes the folder. Throws InputError.
    WorkFolder(const ProgramCommand& command, const OptimizeOptions& options);

    const std::string& capturePath() const { return m_capture; }
    /// For a file that is needed only until the work is done.
    std::string scratchPath(const std::string& name) const { return m_scratch + "/" + name; }

    /// `search` is any text that names the search. A result that cannot be read counts as missing.
    std::optional<SampleResult> savedResult(const std::string& search) const;
    void saveResult(const std::string& search, const SampleResult& result) const;
    std::string journalPath() const { return scratchPath(journalName); }

    /// Removes all but a capture that the user asked to keep, which gets the journal.
    void finish() const;
    bool isKept() const { return m_isKept; }

private:
    static constexpr const char* journalName = "runs.jsonl";

    std::string pathOf(const std::string& search, const char* ending) const;

    bool m_isKept;
    std::string m_capture;
    std::string m_scratch;
};

} // namespace ndtune
