#pragma once

#include "engine/remote/runnerclient.h"
#include "engine/session/tableuse.h"

namespace ndtune {

/// Where the configuration names a rewrite, gives the row its source and terms. Throws Error.
void addRewrite(const Run& run, const Configuration& configuration, Row& row);

/// Why the row's rewritten kernel cannot stand in for that stage's. Nothing for a row without one.
std::optional<std::string> whyRewriteUnusable(const Row& row, const Problem& problem, std::size_t stage,
                                              const Variables& variables);

/// Where the chosen rows have rewritten kernels, gives the runner those in place of its problem's own, and puts their
/// sizes into the choice.
void openRewrittenRows(RunnerClient& runner, TableChoice& chosen);

} // namespace ndtune
