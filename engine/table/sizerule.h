#pragma once

#include "engine/base/json.h"

#include <string>

namespace ndtune {

/// Lets a row serve global sizes that have no row of their own. Only a kernel that does not depend on its work-group
/// may have one. rulelookup.h applies it.
struct SizeRule {
    /// The keys that it serves: the row's own, with a `*` for each size. A `*` stands for digits, or for several
    /// numbers joined by `x`.
    std::string keys;
    Size3 minGws{1, 1, 1};
    Size3 maxGws{1, 1, 1};
    /// Where the row's local size does not divide the global size, the most similar one that does is used. Without
    /// this, such a launch is left alone.
    bool fitsSize = false;

    bool operator==(const SizeRule&) const = default;
};

/// A few words for a list of rows.
std::string toString(const SizeRule& rule);

Json toJson(const SizeRule& rule);
/// Throws InputError without a place, or one of nlohmann's exceptions.
SizeRule sizeRuleFromJson(const Json& json);

} // namespace ndtune
