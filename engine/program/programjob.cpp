#include "engine/program/programjob.h"

#include "engine/base/format.h"

namespace ndtune {

ObservedRun ProgramJob::run(LayerSettings settings) const
{
    settings.maxSizes = listedSizes;
    ObservedRun observed = runObserved(command, settings, options.checkFiles, stop);
    if (stop.stop_requested())
        throw Stopped();
    if (observed.status != 0)
        throw ProgramFailed(formatText("the program ended with status {}", observed.status), observed.status,
                            observed.lastOutput);
    if (const auto why = observed.capture.whyEmpty())
        throw ProgramFailed(*why, 0, observed.lastOutput);
    if (!observed.unwrittenFiles.empty())
        throw InputError(observed.unwrittenFiles.front(), 0, "is to be checked, but the program did not write it");
    return observed;
}

} // namespace ndtune
