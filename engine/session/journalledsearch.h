#pragma once

#include "engine/search/search.h"
#include "engine/session/session.h"

namespace ndtune {

class Journal;

/// `search`, written to the journal where there is one. An unfinished run of the same search there is resumed, and a
/// finished one is given back as it is, unless `retune` is set or the budget or the seed differs. One that
/// a release without the checks of a verdict has finished is resumed too.
Run journalledSearch(SearchRequest request, Executor& executor, Journal* journal, bool retune, RunObserver& observer,
                     const std::stop_token& stop);

/// Tells the observer of a run that needed no search.
Run announce(RunInfo info, Result result, RunObserver& observer);

} // namespace ndtune
