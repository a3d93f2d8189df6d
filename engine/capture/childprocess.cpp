#include "engine/capture/childprocess.h"

#include "engine/base/files.h"
#include "engine/base/format.h"
#include "engine/base/spawn.h"
#include "engine/base/stopwatch.h"
#include "engine/base/text.h"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <thread>
#include <utility>

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ndtune {

namespace {

constexpr double secondsToEnd = 2;
constexpr int pollMs = 100;

std::map<std::string, std::string> environmentOf(const ProgramCommand& command, const std::vector<std::string>& more)
{
    std::map<std::string, std::string> entries;
    const auto add = [&](const std::string& entry) { entries[entry.substr(0, entry.find('='))] = entry; };
    for (char** entry = environ; *entry != nullptr; ++entry)
        add(*entry);
    std::ranges::for_each(command.environment, add);
    std::ranges::for_each(more, add);
    return entries;
}

/// Keeps this process alive to report, and passes on the signals that were sent to it alone.
class SignalRelay {
public:
    SignalRelay()
    {
        s_child = 0;
        struct sigaction action{};
        action.sa_flags = SA_SIGINFO | SA_RESTART;
        action.sa_sigaction = [](int number, siginfo_t* info, void*) {
            // The terminal signals the whole group, so the program has it already.
            if (info->si_code != SI_KERNEL && s_child > 0)
                ::kill(s_child, number);
        };
        for (std::size_t index = 0; index < signals.size(); ++index) {
            ::sigaction(signals[index], nullptr, &m_old[index]);
            // The program inherits what is ignored, as under nohup.
            if (m_old[index].sa_handler != SIG_IGN)
                ::sigaction(signals[index], &action, nullptr);
        }
    }
    ~SignalRelay()
    {
        for (std::size_t index = 0; index < signals.size(); ++index)
            ::sigaction(signals[index], &m_old[index], nullptr);
    }

    static void relayTo(pid_t child) { s_child = child; }

private:
    static constexpr std::array signals{SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2};
    static inline std::atomic<pid_t> s_child;
    std::array<struct sigaction, signals.size()> m_old{};
};

pid_t startProgram(const ProgramCommand& command, const std::vector<std::string>& layerVariables, int output,
                   int errors)
{
    std::vector<std::string> environment;
    for (const auto& [name, entry] : environmentOf(command, layerVariables))
        environment.push_back(entry);
    SpawnOptions options{.workingFolder = command.workingFolder, .environment = std::move(environment)};
    const Descriptor noInput(output >= 0 ? ::open("/dev/null", O_RDONLY | O_CLOEXEC) : -1);
    if (output >= 0) {
        options.streams = {noInput.get(), output, errors};
        options.isolation = SpawnOptions::Isolation::OwnSession;
    }
    const pid_t child = spawn(command.words, options);
    if (child < 0)
        throw CannotStart(command.words.front(), errno);
    return child;
}

/// Returns false once the pipe is closed.
bool passOutput(int pipe, const std::function<void(std::string_view)>& receive)
{
    std::string block(1 << 16, '\0');
    const auto count = ::read(pipe, block.data(), block.size());
    if (count > 0)
        receive(std::string_view(block).substr(0, static_cast<std::size_t>(count)));
    return count > 0 || (count < 0 && errno == EINTR);
}

std::pair<Descriptor, Descriptor> makePipe()
{
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0)
        throw Error("cannot make a pipe: " + systemMessage(errno));
    return {Descriptor(ends[0]), Descriptor(ends[1])};
}

} // namespace

CannotStart::CannotStart(const std::string& program, int errorNumber)
    : Error(formatText("cannot run {}: {}", inQuotes(program), systemMessage(errorNumber))),
      m_status(errorNumber == ENOENT ? 127 : 126)
{
}

std::string variableFor(const ProgramCommand& command, const std::string& name)
{
    const std::string entry = environmentOf(command, {})[name];
    return entry.substr(std::min(entry.size(), name.size() + 1));
}

ProgramRun runChild(const ProgramCommand& command, const std::vector<std::string>& layerVariables,
                    const std::stop_token& stop)
{
    if (command.words.empty())
        throw InputError("name a program to run");
    if (std::error_code error;
        !command.workingFolder.empty() && !std::filesystem::is_directory(command.workingFolder, error))
        throw InputError(command.workingFolder, 0, "is not a folder");
    auto [output, outputInlet] = command.output ? makePipe() : std::pair<Descriptor, Descriptor>();
    const bool isSplit = command.output && command.standardOutput;
    auto [results, resultsInlet] = isSplit ? makePipe() : std::pair<Descriptor, Descriptor>();
    auto [ended, endedInlet] = makePipe();
    std::optional<SignalRelay> relay;
    if (!command.output)
        relay.emplace();

    // With SIGCHLD ignored, as a parent may leave it, the system would discard the program's status.
    if (struct sigaction old{}; ::sigaction(SIGCHLD, nullptr, &old) == 0 && old.sa_handler == SIG_IGN)
        std::signal(SIGCHLD, SIG_DFL);

    ProgramRun run;
    const Stopwatch stopwatch;
    const pid_t child =
        startProgram(command, layerVariables, (isSplit ? resultsInlet : outputInlet).get(), outputInlet.get());
    outputInlet = Descriptor();
    resultsInlet = Descriptor();
    if (relay)
        SignalRelay::relayTo(child);
    // The child is reaped only later, so that its pid cannot be reused while signals may still be sent to it.
    std::jthread waiter([&run, &stopwatch, child, inlet = endedInlet.get()] {
        siginfo_t info{};
        while (::waitid(P_PID, static_cast<id_t>(child), &info, WEXITED | WNOWAIT) != 0 && errno == EINTR) {
        }
        run.wallSeconds = stopwatch.seconds();
        writeAll(inlet, "!");
    });

    const pid_t target = command.output ? -child : child;
    std::optional<Stopwatch> sinceStop;
    std::array<pollfd, 3> watched{{{ended.get(), POLLIN, 0}, {output.get(), POLLIN, 0}, {results.get(), POLLIN, 0}}};
    const auto passReadyOutput = [&] {
        for (pollfd& pipe : std::span(watched).subspan(1)) {
            if (std::exchange(pipe.revents, 0) != 0 &&
                !passOutput(pipe.fd, pipe.fd == output.get() ? command.output : command.standardOutput))
                pipe.fd = -1;
        }
    };
    while (::poll(watched.data(), watched.size(), pollMs) < 0 || watched[0].revents == 0) {
        passReadyOutput();
        if (stop.stop_requested() && !sinceStop) {
            sinceStop.emplace();
            ::kill(target, SIGTERM);
        } else if (sinceStop && sinceStop->seconds() > secondsToEnd) {
            ::kill(target, SIGKILL);
        }
    }
    waiter.join();
    // One read empties a pipe. Children that it left behind could go on writing for ever.
    if (::poll(&watched[1], 2, 0) > 0)
        passReadyOutput();
    if (sinceStop)
        ::kill(target, SIGKILL);
    relay.reset();

    int status = 0;
    ::waitpid(child, &status, 0);
    run.stopped = sinceStop.has_value();
    run.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    run.status = run.signal != 0 ? 128 + run.signal : WEXITSTATUS(status);
    return run;
}

} // namespace ndtune
