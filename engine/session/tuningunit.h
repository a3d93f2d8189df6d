#pragma once

#include "engine/base/aclrelease.h"
#include "engine/problem/job.h"
#include "engine/search/run.h"

#include <memory>

namespace ndtune {

/// One stage's launch under a configuration.
struct UnitLaunch {
    std::size_t stage = 0;
    Values parameters; ///< all of the problem's
    Size3 lws{};
    Size3 gws{}; ///< after any padding
    bool isPadded = false;

    bool operator==(const UnitLaunch&) const = default;
};

/// What one search is about: some stages of a problem, on a device.
struct TuningUnit {
    std::shared_ptr<const Problem> problem;
    DeviceInfo device;
    Scope scope;
    std::optional<AclRelease> aclRelease;

    bool isJoint() const { return scope.end - scope.first > 1; }
    /// The parameters that are searched with these stages.
    Slots ownParameters() const;

    std::string key() const;
    std::string keyOf(std::size_t stage) const;

    /// A choice's sizes for the stages that are searched, with its parameters.
    Configuration configurationOf(const Choice& choice) const;
    /// Without the sizes of further stages.
    Values parametersOf(const Configuration& configuration) const;
    /// For the stages that run with its parameters. Throws InputError where their sizes cannot be worked out.
    std::vector<UnitLaunch> stageLaunches(const Configuration& configuration) const;
    /// The launches that a configuration makes, as they reach the driver.
    std::vector<StageLaunch> launchesOf(const Configuration& configuration) const;
    /// Run::tiedSizes.
    std::map<Configuration, Size3> tiedSizes(const Run& run) const;
};

/// With the problem that the run holds, or else reads it again. Throws InputError where it no longer has the run's
/// stages.
TuningUnit tuningUnitOf(const RunInfo& info);

} // namespace ndtune
