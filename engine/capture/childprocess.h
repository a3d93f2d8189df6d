#pragma once

#include "engine/base/error.h"
#include "engine/capture/programrun.h"

namespace ndtune {

class CannotStart : public Error {
public:
    CannotStart(const std::string& program, int errorNumber);

    /// As a shell has it: 127 where there is no such program, else 126.
    int status() const { return m_status; }

private:
    int m_status;
};

/// Runs the program to its end, with the layer's variables. The result has no capture yet. While a program shares this
/// process's terminal, Ctrl-C and SIGTERM go to the program and do not end this process. Throws CannotStart.
ProgramRun runChild(const ProgramCommand& command, const std::vector<std::string>& layerVariables,
                    const std::stop_token& stop);

/// A variable's value in the environment that the program would get.
std::string variableFor(const ProgramCommand& command, const std::string& name);

} // namespace ndtune
