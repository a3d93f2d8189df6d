#include "engine/remote/link.h"

#include "engine/base/format.h"
#include "engine/base/shellwords.h"
#include "engine/base/stopwatch.h"
#include "engine/base/text.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <utility>

#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ndtune {

namespace {

constexpr int pollMilliseconds = 50;
/// A busy runner sends a heartbeat every second. Silence is counted in polls, so that the time for which this process
/// was suspended does not count.
constexpr int silentPolls = 30'000 / pollMilliseconds;
constexpr double secondsBeforeWaitIsReported = 5;
constexpr std::size_t maxBannerBytes = 16 << 10;
constexpr std::size_t maxLineBytes = 4096;
constexpr std::size_t maxStrayLines = 10'000; ///< between two frames
constexpr std::size_t keptLines = 5;

} // namespace

Link::Link(const std::vector<std::string>& command, OutputHandler onOutput)
    : m_name(joinShellWords(command)), m_child(command), m_onOutput(std::move(onOutput))
{
}

void Link::readErrors()
{
    std::array<char, 1 << 14> block; // NOLINT: filled by read
    const auto count = ::read(m_child.errors(), block.data(), block.size());
    m_errorsOpen = count != 0;
    for (const char c : std::string_view(block.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0)))) {
        if (c != '\n' && m_partialLine.size() < maxLineBytes)
            m_partialLine += c;
        if (c != '\n')
            continue;
        m_onOutput(m_partialLine);
        m_lastLines.push_back(std::exchange(m_partialLine, {}));
        if (m_lastLines.size() > keptLines)
            m_lastLines.pop_front();
    }
}

void Link::lose()
{
    const auto status = m_child.waitFor(300);
    readErrors();
    std::string how = "stopped answering";
    if (status && WIFSIGNALED(*status))
        how = formatText("was ended by a signal ({})", ::strsignal(WTERMSIG(*status)));
    else if (status)
        how = formatText("ended with status {}", WEXITSTATUS(*status));
    m_lastLines.push_back(m_partialLine);
    const std::string words(trimmed(join({m_lastLines.begin(), m_lastLines.end()}, "\n")));
    throw LinkLost(formatText("the runner ({}) {}{}{}", m_name, how, words.empty() ? "" : ":\n", words),
                   status && WIFSIGNALED(*status));
}

std::string Link::exchange(std::string_view& outgoing, const std::stop_token& stop)
{
    if (stop.stop_requested())
        throw Stopped();
    std::array<pollfd, 2> watched{
        {{m_child.stream(), static_cast<short>(outgoing.empty() ? POLLIN : POLLIN | POLLOUT), 0},
         {m_errorsOpen ? m_child.errors() : -1, POLLIN, 0}}};
    ::poll(watched.data(), watched.size(), pollMilliseconds);
    if (watched[1].revents != 0)
        readErrors();
    if ((watched[0].revents & ~POLLOUT) != 0) {
        std::array<char, 1 << 16> block; // NOLINT: filled by recv
        const auto count = ::recv(m_child.stream(), block.data(), block.size(), 0);
        if (count > 0)
            return {block.data(), static_cast<std::size_t>(count)};
        if (count == 0 || (errno != EAGAIN && errno != EINTR))
            lose();
    }
    if ((watched[0].revents & POLLOUT) != 0) {
        const auto count = ::send(m_child.stream(), outgoing.data(), outgoing.size(), MSG_NOSIGNAL);
        outgoing.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
    }
    return {};
}

void Link::greet(const OutputHandler& onWait, const std::stop_token& stop)
{
    // A login script may print before the runner starts.
    std::string heard;
    const auto refuse = [&] {
        throw Error(formatText("{} is not an NDTune runner: it sent {} and no greeting", m_name,
                               inQuotes(heard.substr(0, 60))));
    };
    std::string_view nothing;
    const Stopwatch waited;
    for (bool reported = false; heard.find('\n', heard.find(greetingStart)) == std::string::npos;) {
        if (heard.size() > maxBannerBytes)
            refuse();
        if (waited.seconds() > secondsBeforeWaitIsReported && !std::exchange(reported, true))
            onWait(formatText("waiting for the runner ({}) to start, as in a scheduler's queue{}", m_name,
                              heard.empty() ? "" : "; so far it has printed " + inQuotes(trimmed(heard))));
        try {
            heard += exchange(nothing, stop);
        } catch (const LinkLost&) {
            if (!heard.empty())
                refuse();
            throw;
        }
    }
    const auto start = heard.find(greetingStart);
    const auto end = heard.find('\n', start) + 1;
    if (const std::string line = heard.substr(start, end - start); line != greeting())
        throw Error(formatText("{} says {}, and this NDTune needs {}; install the same release on both sides, and use "
                               "no terminal (ssh -T)",
                               m_name, inQuotes(trimmed(line)), inQuotes(trimmed(greeting()))));
    m_decoder.feed(std::string_view(heard).substr(end));
}

void Link::send(const Request& request, const std::stop_token& stop)
{
    const std::string bytes = frame(serialise(request));
    std::string_view outgoing = bytes;
    for (int quiet = 0; !outgoing.empty();) {
        const std::size_t before = outgoing.size();
        const std::string heard = exchange(outgoing, stop);
        m_decoder.feed(heard);
        quiet = heard.empty() && outgoing.size() == before ? quiet + 1 : 0;
        if (quiet > silentPolls)
            lose();
    }
}

std::size_t Link::relayStrayLines()
{
    const auto lines = m_decoder.takeStrayLines();
    for (const std::string& line : lines) {
        if (line.starts_with(greetingStart))
            throw Error("two greetings, so the command starts several runners; give srun --nodes=1 --ntasks=1");
        m_onOutput(line);
    }
    return lines.size();
}

Reply Link::receive(const std::stop_token& stop)
{
    std::string_view nothing;
    std::size_t strayCount = 0;
    for (int quiet = 0;;) {
        try {
            while (auto next = m_decoder.next()) {
                strayCount = 0;
                relayStrayLines();
                if (const auto* fault = std::get_if<message::Fault>(&*next))
                    return *fault;
                Reply reply = parseReply(std::get<std::string>(std::move(*next)));
                if (!std::holds_alternative<message::Heartbeat>(reply))
                    return reply;
            }
            if ((strayCount += relayStrayLines()) > maxStrayLines)
                throw Error("text without end where a message should start");
        } catch (const Error& error) {
            throw LinkLost(formatText("the runner ({}) sent {}", m_name, error.what()), false);
        }
        const Stopwatch waited;
        const std::string heard = exchange(nothing, stop);
        m_decoder.feed(heard);
        if (!heard.empty())
            quiet = 0;
        else if (waited.milliseconds() > pollMilliseconds / 2.0 && ++quiet > silentPolls)
            lose();
    }
}

} // namespace ndtune
