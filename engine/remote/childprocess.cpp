#include "engine/remote/childprocess.h"

#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/spawn.h"
#include "engine/base/stopwatch.h"

#include <array>
#include <cerrno>
#include <csignal>
#include <thread>

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ndtune {

ChildProcess::ChildProcess(const std::vector<std::string>& command)
{
    const auto check = [&](bool succeeded) {
        if (!succeeded)
            throw Error(formatText("cannot start the runner {}: {}", command.front(), systemMessage(errno)));
    };
    std::array<int, 2> ends{};
    check(::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0);
    m_stream = Descriptor(ends[0]);
    const Descriptor childStream(ends[1]);
    check(::pipe2(ends.data(), O_CLOEXEC) == 0);
    m_errors = Descriptor(ends[0]);
    const Descriptor childErrors(ends[1]);
    ::fcntl(m_stream.get(), F_SETFL, O_NONBLOCK);
    ::fcntl(m_errors.get(), F_SETFL, O_NONBLOCK);

    m_pid = spawn(command, {.streams = {childStream.get(), childStream.get(), childErrors.get()},
                            .isolation = SpawnOptions::Isolation::InterruptBlocked});
    check(m_pid > 0);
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
