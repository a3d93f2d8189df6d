#pragma once

#include "engine/base/json.h"

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace ndtune {

/// Another tuner's JSON file, as those tuners really leave it: perhaps cut off, perhaps with Python's bare NaN and
/// Infinity, which read as null. It is parsed a member at a time, so that every message has a line, and a cache of a
/// million entries is never one tree.
class PeerFile {
public:
    static constexpr std::uint64_t maxBytes = 1ULL << 30;
    static constexpr std::size_t maxFields = 4096; ///< in one result or other member

    using Visitor = std::function<void(const Json&)>;

    /// Looks only at the start, so that a large file of another kind is not read.
    static bool startsLikeOne(const std::string& path);

    /// Throws InputError only where the file cannot be read, so that even a damaged one can be recognised.
    explicit PeerFile(std::string path);
    PeerFile(const PeerFile&) = delete;
    PeerFile& operator=(const PeerFile&) = delete;

    const std::string& path() const { return m_path; }
    bool has(std::string_view key) const { return find(key) != nullptr; }
    /// Whether the member's text holds this word in quotes, anywhere.
    bool mentions(std::string_view key, std::string_view word) const;
    /// The line where the member starts, or 0.
    std::size_t line(std::string_view key) const;

    /// Throws InputError where the outer object is malformed. Being cut off is no fault.
    void checkStructure() const;
    bool isCutOff() const { return !m_top.closed; }

    /// Calls `visit` with the member, if there is one. What it throws is given the file and line.
    void read(std::string_view key, const Visitor& visit) const;
    /// The same for each whole element of a member that is an array or an object. A half-written one gives a warning.
    void readEach(std::string_view key, const Visitor& visit, std::vector<std::string>& warnings) const;
    /// A member that is a string or a number, as text. Empty where there is none.
    std::string text(std::string_view key) const;
    std::vector<std::string> keys() const;

private:
    struct Part {
        std::string_view key; ///< without its quotes, escapes unread
        std::string_view text;
        std::size_t line = 0;
        bool whole = true;
    };
    struct Container {
        std::vector<Part> parts;
        bool closed = false;
        std::string fault;
        std::size_t faultLine = 0;
    };

    static Container splitContainer(std::string_view text, std::size_t line);
    const Part* find(std::string_view key) const;
    void visitPart(const Part& part, const Visitor& visit) const;

    std::string m_path;
    std::string m_text;
    Container m_top;
};

} // namespace ndtune
