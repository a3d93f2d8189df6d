#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ndtune {

enum class RewriteKind { NoAlias, Constants, Coarsen, Reorder, Unroll, Options };

/// "noalias", "constants", "coarsen", "reorder", "unroll", "options".
std::string toString(RewriteKind kind);
std::vector<RewriteKind> allRewriteKinds();
/// Reads "all", "none" or names with commas between them. Throws InputError.
std::vector<RewriteKind> parseRewriteKinds(std::string_view text);

/// Which rewrites a search may try.
struct RewriteOptions {
    std::vector<RewriteKind> kinds; ///< empty for none
    /// The output must stay the same bit for bit, even where the problem states a tolerance.
    bool exact = false;
    /// Arguments, from 0, that must not be compiled in, beside those that a capture saw change.
    std::vector<unsigned> varyingArguments;
    /// Where set, exactly these rewrites are made, as `--with` spells them, and they win whatever their speed.
    std::string recipe;

    bool any() const { return !kinds.empty() || !recipe.empty(); }
};

} // namespace ndtune
