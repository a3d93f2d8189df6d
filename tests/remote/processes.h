#pragma once

#include "engine/base/installation.h"
#include "tests/support/scratch.h"

#include <fstream>
#include <vector>

namespace ndtune::test {

/// A runner command that writes each runner's process id to the scratch folder's file "pids".
inline std::vector<std::string> notedRunner(const Scratch& scratch)
{
    return {"sh", "-c", "echo $$ >> \"$0\"; exec \"$1\"", scratch.path("pids"), installedPath("bin/ndtune-runner")};
}

inline std::vector<int> runnerPids(const Scratch& scratch)
{
    std::vector<int> pids;
    std::ifstream file(scratch.path("pids"));
    for (int pid = 0; file >> pid;)
        pids.push_back(pid);
    return pids;
}

/// A zombie counts as gone: it only waits for whoever adopted it.
inline bool isRunning(int pid)
{
    std::string status;
    std::getline(std::ifstream("/proc/" + std::to_string(pid) + "/stat"), status);
    return !status.empty() && status.find(") Z ") == std::string::npos;
}

} // namespace ndtune::test
