#pragma once

#include "engine/session/target.h"

#include <map>

namespace ndtune {

/// The settings under which a problem has a stage with some config id.
struct ConfigIdMatch {
    TargetRequest request;
    TargetSummary summary;
};

/// Finds sizes and variants that give the problems these config ids: "blur_640_480" is blur_1920_1080 at another size.
/// Each match is proved by reading the problem with its settings. Ids without one are left out.
std::map<std::string, ConfigIdMatch> matchConfigIds(const std::vector<std::string>& ids,
                                                    const std::vector<TargetRequest>& problems);

} // namespace ndtune
