#pragma once

#include "engine/search/run.h"
#include "engine/session/session.h"
#include "engine/table/row.h"

#include <optional>
#include <stop_token>
#include <string>

namespace ndtune {

struct RuleAttempt {
    std::optional<Row> row; ///< the run's, with its rule
    std::string whyNot;
};

/// Gives the row of a finished search of one kernel a rule for other sizes, checked as `optimize` checks its own. A
/// problem file is checked with other values of the sizes that decide its global size. Throws Error and Stopped.
RuleAttempt generaliseRun(Session& session, const Run& run, double timeoutSeconds, const std::stop_token& stop);

} // namespace ndtune
