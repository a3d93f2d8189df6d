#pragma once

#include "engine/base/device.h"
#include "engine/rewrite/draft.h"

namespace ndtune {

/// Adds the recipe's build options. Throws RewriteRefused for one that may change results where the user has stated no
/// tolerance, and InputError for one that is not about speed.
void addOptions(Draft& draft);

/// The sets of options that are worth trying on a device, the most promising first.
std::vector<std::vector<std::string>> optionsToTry(const DeviceInfo& device, bool mayChangeResults);

} // namespace ndtune
