#pragma once

#include "engine/search/journal.h"

#include <string_view>

namespace ndtune {

// The lines of a journal, each with its line feed. `run` is a number that no other run of the file has.

std::string journalHeaderLine();
std::string journalRunLine(std::uint64_t run, const RunInfo& info);
/// The run goes on, perhaps with another budget.
std::string journalResumeLine(std::uint64_t run, const Budget& budget);
std::string journalLaunchLine(std::uint64_t run, const Measurement& measurement);
std::string journalResultLine(std::uint64_t run, const Result& result);

struct ParsedJournal {
    JournalContent content;
    std::vector<std::uint64_t> numbers; ///< of each run
    std::uint64_t nextNumber = 1;
    std::size_t tornBytes = 0; ///< the length of a last line that was cut short
};

/// Throws InputError for text that is no journal, or one of a newer version.
ParsedJournal parseJournal(std::string_view text, const std::string& path);

} // namespace ndtune
