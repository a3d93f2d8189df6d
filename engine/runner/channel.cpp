#include "engine/runner/channel.h"

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <utility>

#include <fcntl.h>
#include <unistd.h>

namespace ndtune {

Channel::Channel()
    : m_input(::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3)), m_output(::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3))
{
    std::signal(SIGPIPE, SIG_IGN);
    const Descriptor nothing(::open("/dev/null", O_RDONLY));
    ::dup2(nothing.get(), STDIN_FILENO);
    ::dup2(STDERR_FILENO, STDOUT_FILENO);
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    write(greeting());
}

std::optional<Request> Channel::receive()
{
    for (;;) {
        if (auto next = m_decoder.next()) {
            auto* payload = std::get_if<std::string>(&*next);
            return parseRequest(payload != nullptr ? std::move(*payload) : "");
        }
        std::array<char, 1 << 16> block; // NOLINT: filled by read
        const auto count = ::read(m_input.get(), block.data(), block.size());
        if (count == 0 || (count < 0 && errno != EINTR))
            return std::nullopt;
        m_active = true;
        if (count > 0)
            m_decoder.feed({block.data(), static_cast<std::size_t>(count)});
    }
}

void Channel::write(std::string_view bytes)
{
    if (!writeAll(m_output.get(), bytes))
        ::_exit(0);
}

std::string Channel::takeHeld()
{
    return m_held.outcomes.empty() ? "" : frame(serialise(Reply(std::exchange(m_held, {}))));
}

void Channel::send(const Reply& reply)
{
    const std::lock_guard lock(m_mutex);
    write(takeHeld() + frame(serialise(reply)));
}

void Channel::hold(Outcome outcome)
{
    const std::lock_guard lock(m_mutex);
    m_held.outcomes.push_back(std::move(outcome));
}

void Channel::flush()
{
    const std::lock_guard lock(m_mutex);
    write(takeHeld());
}

} // namespace ndtune
