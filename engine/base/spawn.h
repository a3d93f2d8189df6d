#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include <sys/types.h>

namespace ndtune {

struct SpawnOptions {
    /// How the child is kept from the terminal's Ctrl-C.
    enum class Isolation {
        None,
        /// It stays in our process group, and so can still ask for a password.
        InterruptBlocked,
        /// It leads a session and a process group, and inherits none of the signals that we block or ignore for our
        /// own ends.
        OwnSession
    };

    /// The descriptors that become its standard input, output and error. With -1 it keeps ours.
    std::array<int, 3> streams{-1, -1, -1};
    Isolation isolation = Isolation::None;
    std::string workingFolder;
    /// Entries of the form NAME=VALUE, in place of our environment.
    std::optional<std::vector<std::string>> environment;
};

/// Starts a program, which is sought in PATH. On failure it returns -1, with errno set.
pid_t spawn(const std::vector<std::string>& command, const SpawnOptions& options);

} // namespace ndtune
