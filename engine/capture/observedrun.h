#pragma once

#include "engine/capture/layersettings.h"
#include "engine/capture/programoutput.h"
#include "engine/capture/programrun.h"

#include <stop_token>
#include <string>
#include <vector>

namespace ndtune {

struct ObservedRun : ProgramRun {
    ProgramOutput output; ///< its standard output, then each of the files
    /// The files that it did not write, which count as empty.
    std::vector<std::string> unwrittenFiles;
    std::string lastOutput; ///< the end of its standard output and error, to show where it fails
};

/// Runs the program under the layer with no input, and keeps its output. `command.output`, if set, hears it too.
/// Without a folder in the settings, the launches are listed and nothing stays on disk. Throws as runCaptured does.
ObservedRun runObserved(const ProgramCommand& command, const LayerSettings& settings,
                        const std::vector<std::string>& checkFiles, const std::stop_token& stop);

} // namespace ndtune
