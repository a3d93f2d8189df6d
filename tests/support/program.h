#pragma once

#include "tests/support/scratch.h"

#include <string>
#include <vector>

namespace ndtune::test {

struct Finished {
    int status = 0; ///< 128 plus the signal where one ended it
    std::string out;
    std::string err;
};

/// A child process whose output is kept. It is killed if it still runs when this goes.
class Program {
public:
    /// `environment` holds NAME=VALUE entries to add.
    explicit Program(const std::vector<std::string>& command, const std::vector<std::string>& environment = {});
    ~Program();

    int pid() const { return m_pid; }
    Finished wait();

private:
    Scratch m_streams;
    int m_pid = -1;
};

Finished runProgram(const std::vector<std::string>& command, const std::vector<std::string>& environment = {});

/// Runs the built ndtune.
Finished runNdtune(std::vector<std::string> arguments, const std::vector<std::string>& environment = {});

} // namespace ndtune::test
