#pragma once

#include "engine/remote/runnerclient.h"
#include "engine/session/tableuse.h"

namespace ndtune {

/// Where the configuration names a rewrite, gives the row its source and terms. Throws Error.
void addRewrite(const Run& run, const Configuration& configuration, Row& row);

/// The unit's problem, with the kernel that the configuration names in place of the stage's own. Throws Error.
std::shared_ptr<const Problem> problemFor(const TuningUnit& unit, const Configuration& configuration,
                                          const std::stop_token& stop);

/// The trials of the original kernel alone, for formats that know no rewrites. It has no result where a rewrite won.
Run withoutRewrites(const Run& run);

/// Why the row's rewritten kernel cannot stand in for that stage's. Nothing for a row without one.
std::optional<std::string> whyRewriteUnusable(const Row& row, const Problem& problem, std::size_t stage,
                                              const Variables& variables);

/// Where the chosen rows have rewritten kernels, gives the runner those in place of its problem's own, and puts their
/// sizes into the choice.
void openRewrittenRows(RunnerClient& runner, TableChoice& chosen);

} // namespace ndtune
