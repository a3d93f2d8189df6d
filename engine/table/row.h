#pragma once

#include "engine/base/size3.h"
#include "engine/base/value.h"

#include <memory>
#include <string>

namespace ndtune {

struct RewrittenKernel;
struct SizeRule;

/// One entry of a tuning table. Each TableFormat declares which of these members it holds.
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

    std::string argumentsHash; ///< of the arguments, counts and fills that were measured; empty where unknown
    std::string program;       ///< the application's name for the kernel's source file, as MNN stores it
    std::shared_ptr<const RewrittenKernel>
        rewrite;                          ///< where set, the settings are for this kernel and not the original
    std::shared_ptr<const SizeRule> rule; ///< how to launch the kernel at global sizes that have no row

    /// Compares the rewrite and the rule by content.
    bool operator==(const Row& other) const;
};

/// Whether two rows launch alike.
bool sameSettings(const Row& a, const Row& b);

/// "{32,4,1} wbsm=1 TILE=2".
std::string settingsText(const Row& row);

/// The key, with the device where the row names one.
std::string rowTitle(const Row& row);

} // namespace ndtune
