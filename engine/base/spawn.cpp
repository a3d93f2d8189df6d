#include "engine/base/spawn.h"

#include <cerrno>
#include <csignal>

#include <spawn.h>
#include <unistd.h>

namespace ndtune {

namespace {

std::vector<char*> nullTerminatedList(const std::vector<std::string>& words)
{
    std::vector<char*> list;
    for (const std::string& word : words)
        list.push_back(const_cast<char*>(word.c_str()));
    list.push_back(nullptr);
    return list;
}

void isolate(posix_spawnattr_t& attributes, SpawnOptions::Isolation isolation)
{
    sigset_t signals;
    ::sigemptyset(&signals);
    if (isolation == SpawnOptions::Isolation::InterruptBlocked) {
        ::sigaddset(&signals, SIGINT);
        ::posix_spawnattr_setsigmask(&attributes, &signals);
        ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    } else if (isolation == SpawnOptions::Isolation::OwnSession) {
        ::posix_spawnattr_setsigmask(&attributes, &signals);
        ::sigaddset(&signals, SIGPIPE);
        ::posix_spawnattr_setsigdefault(&attributes, &signals);
        ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
    }
}

} // namespace

pid_t spawn(const std::vector<std::string>& command, const SpawnOptions& options)
{
    const std::vector<char*> arguments = nullTerminatedList(command);
    const auto variables = options.environment ? nullTerminatedList(*options.environment) : std::vector<char*>();

    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    if (!options.workingFolder.empty())
        ::posix_spawn_file_actions_addchdir_np(&actions, options.workingFolder.c_str());
    for (std::size_t stream = 0; stream < options.streams.size(); ++stream) {
        if (options.streams[stream] >= 0)
            ::posix_spawn_file_actions_adddup2(&actions, options.streams[stream], static_cast<int>(stream));
    }
    posix_spawnattr_t attributes;
    ::posix_spawnattr_init(&attributes);
    isolate(attributes, options.isolation);

    pid_t child = -1;
    const int failure = ::posix_spawnp(&child, arguments.front(), &actions, &attributes, arguments.data(),
                                       options.environment ? variables.data() : environ);
    ::posix_spawnattr_destroy(&attributes);
    ::posix_spawn_file_actions_destroy(&actions);
    errno = failure;
    return failure == 0 ? child : -1;
}

} // namespace ndtune
