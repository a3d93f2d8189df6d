#pragma once

#include "engine/cli/command.h"
#include "engine/session/session.h"

#include <map>

namespace ndtune {

/// The options that choose a device. Methods throw InputError.
struct DeviceOptions {
    std::string device;
    std::vector<std::string> runners;

    void addTo(Command command);
    /// One for each runner.
    std::vector<DeviceChoice> choices() const;
    /// For a command that takes one runner.
    DeviceChoice choice() const;
};

/// The options that `tune` and `run` share.
struct TargetOptions {
    std::vector<std::string> settings;
    std::vector<std::string> inputs;
    std::string aclRelease;
    std::optional<double> timeout;
    std::optional<double> buildTimeout;
    bool json = false;

    void addTo(Command command);
    TargetRequest request(const std::string& target) const;
    std::optional<AclRelease> release() const;
};

/// Reads the NAME=VALUE words of an option.
std::map<std::string, std::string> parseAssignments(const std::string& option, const std::vector<std::string>& words);

} // namespace ndtune
