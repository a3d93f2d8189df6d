#pragma once

#include "gui/model/rundocument.h"

#include <cstdint>
#include <memory>
#include <string>

namespace ndtune {

/// A rewritten kernel has local sizes of its own, and is on no axis of its run. This makes a run of its trials alone,
/// so that it can have a map beside the original's.
class RewrittenRun {
public:
    /// Takes up the rewrite of the run's selected configuration, or else of its winner. `run` may be null.
    void follow(const RunPointer& run);

    /// Null where neither is rewritten. Its configurations do not name the recipe.
    const RunPointer& run() const { return m_run; }
    const std::string& recipe() const { return m_recipe; }

private:
    RunPointer m_run;
    std::string m_recipe;
    // What it was made from.
    std::weak_ptr<RunDocument> m_source;
    std::uint64_t m_launches = 0;
    bool m_hadResult = false;
};

} // namespace ndtune
