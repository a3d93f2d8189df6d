#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace ndtune {

/// The macros that a source has defined so far, for working out what `#include NAME` may name. Which of a macro's
/// definitions holds is left to the compiler, which tells them apart by a marker that stands beside each.
class IncludeMacros {
public:
    /// Only the macros in `marked` get markers. `spellings` adds those that need one, and the source must then be read
    /// again.
    IncludeMacros(std::string_view options, std::set<std::string>& marked);

    /// Takes what follows `#define`. Gives the lines of its marker, or nothing.
    std::string define(std::string_view definition);

    struct Spelling {
        std::string condition; ///< for an #if
        std::string operand;   ///< with its quotes or angle brackets
    };
    /// For what follows `#include`. None where that depends on too many definitions.
    std::vector<Spelling> spellings(std::string_view operand);

private:
    static constexpr std::size_t maxSpellings = 64;

    using Tokens = std::vector<std::string>;
    struct Macro {
        bool takesArguments = false;
        Tokens parameters, body;

        bool operator==(const Macro&) const = default;
    };
    class Expansion;

    static std::pair<std::string, Macro> parse(std::string_view definition);

    std::map<std::string, Macro> m_fromOptions;
    std::map<std::string, std::vector<Macro>> m_fromSource;
    std::set<std::string>& m_marked;
};

} // namespace ndtune
