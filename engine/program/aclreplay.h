#pragma once

#include "engine/search/runinfo.h"

#include <string>
#include <vector>

namespace ndtune {

/// A captured launch, with the data on which its sizes are checked.
struct AclReplay {
    TargetRequest target; ///< holds its problem
    bool isGenerated = false;
};

/// The ways to replay a captured launch, the most telling first. Where the program computed on zeros, a wrong size
/// would give the same zeros, so generated data comes first. No size above `maxLocal` is searched. Throws InputError.
std::vector<AclReplay> replaysOf(const std::string& problemPath, const Size3& maxLocal);

} // namespace ndtune
