#pragma once

#include "engine/problem/problem.h"
#include "engine/search/outcome.h"

#include <map>
#include <optional>
#include <string>

namespace ndtune {

/// The builds that hung or crashed a runner's compiler. No runner is asked for them again, at any local size.
class FailedBuilds {
public:
    void add(const Problem& problem, std::size_t stage, const Variables& variables, Outcome outcome);
    /// The failure of any build that these variables need.
    std::optional<Outcome> find(const Problem& problem, const Variables& variables) const;
    bool empty() const { return m_outcomes.empty(); }

private:
    std::map<std::string, Outcome> m_outcomes; ///< by source and options
};

} // namespace ndtune
