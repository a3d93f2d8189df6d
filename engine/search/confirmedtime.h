#pragma once

#include "engine/search/run.h"

namespace ndtune {

/// The verdict's time of the winner or the baseline, which every view shows in place of their medians so that each has
/// one time. 0 for any other configuration, and for a run without a verdict.
inline double confirmedMs(const Run& run, const Configuration& configuration)
{
    if (!run.result || run.result->stopped)
        return 0;
    return configuration == run.result->best       ? run.result->bestMs
           : configuration == run.result->baseline ? run.result->baselineMs
                                                   : 0;
}

} // namespace ndtune
