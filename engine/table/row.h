#pragma once

#include "engine/base/size3.h"
#include "engine/base/value.h"

#include <string>

namespace ndtune {

/// One entry of a tuning table. ACL's dialects hold only the key, the local size and perhaps the modifier.
struct Row {
    std::string key;
    Size3 lws = driverChoice;
    int wbsm = 0;
    Values parameters;

    Size3 gws{};        ///< zeros where unknown
    std::string device; ///< empty where the row serves any device that has its key
    std::string driver;
    std::string sourceHash; ///< of the source and build options that were measured
    double timeMs = 0;      ///< 0 where unmeasured
    double baselineMs = 0;
    bool verified = false;         ///< measured with its output checked, not typed
    bool aboveKernelLimit = false; ///< seen to launch although the driver reports a smaller limit; ACL would drop it
    bool overridesProgram = false; ///< the user lets it replace a size that a captured program chose itself

    bool operator==(const Row&) const = default;
};

} // namespace ndtune
