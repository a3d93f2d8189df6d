#pragma once

#include "engine/session/campaign.h"

#include <stop_token>
#include <string>
#include <vector>

namespace ndtune {

/// Throws InputError unless the path names a table, new or not, whose format holds rules.
void requireTableForRules(const std::string& path);

/// Gives each new row of the campaign's table a rule for other sizes, checked as `optimize` checks its own. A problem
/// file is checked with other values of the sizes that decide its global size. The observer hears each rule's range, or
/// why there is none. A stop leaves the remaining rows as they are. Throws Error.
void saveRules(const Campaign& campaign, const std::vector<Run>& runs, RunObserver& observer,
               const std::stop_token& stop);

} // namespace ndtune
