#pragma once

#include "engine/base/files.h"

#include <optional>
#include <string>
#include <vector>

namespace ndtune {

/// A child whose standard input and output are one socket, and whose standard error is a pipe. Neither blocks. It does
/// not hear the terminal's Ctrl-C, which is the parent's to act on.
class ChildProcess {
public:
    /// Throws Error.
    explicit ChildProcess(const std::vector<std::string>& command);
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    /// Ends the child, in a fraction of a second whatever it does.
    ~ChildProcess();

    int stream() const { return m_stream.get(); }
    int errors() const { return m_errors.get(); }

    /// The status that waitpid gives, where the child ends within that time.
    std::optional<int> waitFor(int milliseconds);

private:
    int m_pid = -1;
    std::optional<int> m_status;
    Descriptor m_stream;
    Descriptor m_errors;
};

} // namespace ndtune
