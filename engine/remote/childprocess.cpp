#include "engine/remote/childprocess.h"

#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/stopwatch.h"

#include <array>
#include <cerrno>
#include <csignal>
#include <thread>

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ndtune {

ChildProcess::ChildProcess(const std::vector<std::string>& command)
{
    const auto check = [&](int errorNumber) {
        if (errorNumber != 0)
            throw Error(formatText("cannot start the runner {}: {}", command.front(), systemMessage(errorNumber)));
    };
    std::array<int, 2> ends{};
    check(::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0 ? 0 : errno);
    m_stream = Descriptor(ends[0]);
    const Descriptor childStream(ends[1]);
    check(::pipe2(ends.data(), O_CLOEXEC) == 0 ? 0 : errno);
    m_errors = Descriptor(ends[0]);
    const Descriptor childErrors(ends[1]);
    ::fcntl(m_stream.get(), F_SETFL, O_NONBLOCK);
    ::fcntl(m_errors.get(), F_SETFL, O_NONBLOCK);

    std::vector<char*> arguments;
    for (const auto& word : command)
        arguments.push_back(const_cast<char*>(word.c_str()));
    arguments.push_back(nullptr);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, childStream.get(), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, childStream.get(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, childErrors.get(), STDERR_FILENO);
    // It stays in our process group, so that ssh can still ask for a password.
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGINT);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &blocked);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    const int failure = posix_spawnp(&m_pid, arguments[0], &actions, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    check(failure);
}

std::optional<int> ChildProcess::waitFor(int milliseconds)
{
    for (const Stopwatch watch; !m_status; std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
        int status = 0;
        if (::waitpid(m_pid, &status, WNOHANG) != 0)
            m_status = status;
        if (m_status || watch.milliseconds() >= milliseconds)
            break;
    }
    return m_status;
}

ChildProcess::~ChildProcess()
{
    // A runner ends itself when its input does, wherever it is. The signals are for what stands in between.
    m_stream = Descriptor();
    for (const int signal : {SIGTERM, SIGKILL}) {
        if (waitFor(150))
            return;
        ::kill(m_pid, signal);
    }
    // A process inside a hung driver dies only when the driver lets it.
    if (!waitFor(100))
        std::thread([pid = m_pid] { ::waitpid(pid, nullptr, 0); }).detach();
}

} // namespace ndtune
