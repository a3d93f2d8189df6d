#pragma once

#include "engine/table/stamp.h"

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ndtune {

/// A program's standard output, or a file that it wrote. Only its start is kept, with a hash of the rest.
class OutputStream {
public:
    static constexpr std::size_t keptBytes = 4 << 20;

    explicit OutputStream(std::string name) : m_name(std::move(name)) {}

    void add(std::string_view bytes);

    const std::string& name() const { return m_name; }
    const std::string& start() const { return m_start; }
    std::string hashOfRest() const { return m_rest.stamp(); }

private:
    std::string m_name;
    std::string m_start;
    Stamper m_rest;
};

/// The same streams in the same order, in every run of one program.
using ProgramOutput = std::vector<OutputStream>;

/// Compares a program's output with and without a table. Words that differ between runs without it, such as times, are
/// left out. Where the runs differ in more than words, so is the whole stream.
class OutputCheck {
public:
    /// Add one of these first.
    void addWithoutTable(const ProgramOutput& output);
    /// A run without the table that did more than the usual ones, such as compiling, and may have said so. It only
    /// shows which words vary.
    void addUnusualRun(const ProgramOutput& output);
    void addWithTable(const ProgramOutput& output);
    /// For when the table has changed.
    void forgetRunsWithTable();

    /// Where and how a run with the table differed, such as "standard output, line 3: '41' in place of '42'".
    std::optional<std::string> difference() const;
    /// Nothing where no run with the table was added, or the program has no output that could show a mistake.
    std::optional<bool> isSame() const;
    /// A sentence for each stream in which the program differs from itself, and one where nothing could be compared.
    std::vector<std::string> limits() const;

private:
    /// A line and a word of it, from 0. `all` stands for every line, or every word.
    using Place = std::pair<std::size_t, std::size_t>;
    using Differences = std::map<Place, std::string>;
    static constexpr std::size_t all = SIZE_MAX;

    struct Stream {
        OutputStream reference;
        std::set<Place> varying;
        Differences withTable;

        bool varies(const Place& place) const;
        bool couldShowMistake() const;
    };

    static Differences compare(const OutputStream& reference, const OutputStream& other);

    std::vector<Stream> m_streams;
    bool m_hasRunWithTable = false;
};

} // namespace ndtune
