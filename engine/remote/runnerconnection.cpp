#include "engine/remote/runnerconnection.h"

#include "engine/base/format.h"
#include "engine/base/installation.h"
#include "engine/base/stopwatch.h"
#include "engine/base/text.h"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstring>
#include <mutex>

namespace ndtune {

namespace {

/// A runner keeps every file that it was sent, until it is replaced for holding this much.
constexpr std::uint64_t maxSentBytes = 2ULL << 30;
constexpr unsigned maxBuildSlots = 16;
constexpr double remoteRoundTripMs = 25;
/// Before each further attempt to start a runner again, so that a short outage does not use them all up.
constexpr std::array restartPauseSeconds{1, 2, 4};

void sleepUnlessStopped(int seconds, const std::stop_token& stop)
{
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, stop, std::chrono::seconds(seconds), [] { return false; });
    if (stop.stop_requested())
        throw Stopped();
}

} // namespace

RunnerConnection::RunnerConnection(std::vector<std::string> command, Link::OutputHandler onOutput,
                                   Link::OutputHandler onNote)
    : m_command(std::move(command)), m_onOutput(std::move(onOutput)), m_onNote(std::move(onNote))
{
}

RunnerConnection::Exchange::~Exchange()
{
    if (!m_kept)
        m_connection.m_link.reset();
}

void RunnerConnection::Exchange::send(const Request& request, const std::stop_token& stop)
{
    const bool sentAlong =
        m_connection.prepare(std::holds_alternative<message::Describe>(request) ? &request : nullptr, stop);
    m_sent = true;
    if (!sentAlong)
        m_connection.m_link->send(request, stop);
}

Outcome RunnerConnection::outcomeOf(const message::Fault& fault, double timeoutSeconds) const
{
    const Problem* problem = m_wanted.problem.get();
    const auto stage = static_cast<std::size_t>(fault.stage);
    const std::string where = problem != nullptr && problem->stages.size() > 1 && stage < problem->stages.size()
                                  ? " in the stage " + inQuotes(problem->stages[stage].name)
                                  : "";
    const std::string signal = fault.signal != 0 ? ::strsignal(fault.signal) : "";
    const bool compiling = fault.activity == message::Fault::Build || fault.activity == message::Fault::Specialise;
    if (compiling && fault.signal != 0)
        return {.status = Status::BuildError, .detail = formatText("the compiler crashed{} ({})", where, signal)};
    if (compiling)
        return {.status = Status::BuildError,
                .detail = formatText("the build{} took more than {} s; --build-timeout sets that limit", where,
                                     m_wanted.buildLimitSeconds)};
    if (fault.signal != 0)
        return {.status = Status::Crashed, .detail = formatText("it crashed{} ({})", where, signal)};
    return {.status = Status::Timeout,
            .detail = formatText("it ran{} for more than the timeout of {} s", where,
                                 fault.activity == message::Fault::Launch ? timeoutSeconds : stepLimitSeconds)};
}

void RunnerConnection::refuse(const Reply& reply, double timeoutSeconds) const
{
    if (const auto* failure = std::get_if<message::Failure>(&reply)) {
        if (!failure->badInput)
            throw WorkFailed(failure->cause);
        if (failure->file.empty())
            throw InputError(failure->cause);
        throw InputError(failure->file, failure->line, failure->cause);
    }
    if (const auto* fault = std::get_if<message::Fault>(&reply))
        throw WorkFailed((m_wanted.problem ? m_wanted.problem->path : "the OpenCL driver") + ": " +
                         outcomeOf(*fault, timeoutSeconds).detail);
    throw DeviceLost("the runner answered out of turn");
}

void RunnerConnection::start(const std::stop_token& stop)
{
    for (std::size_t failures = 0;; ++failures) {
        try {
            m_link = std::make_unique<Link>(m_command, m_onOutput);
            return m_link->greet(m_onNote, stop);
        } catch (const Stopped&) {
            throw;
        } catch (const Error& error) {
            const auto* lost = dynamic_cast<const LinkLost*>(&error);
            if (lost != nullptr && lost->killed())
                throw;
            // Do not retry a command that has never started a runner.
            if (!m_devices || failures == restartPauseSeconds.size())
                throw DeviceLost(error.what());
            m_onNote(formatText("{}\nTrying again in {} s.", error.what(), restartPauseSeconds.at(failures)));
        }
        sleepUnlessStopped(restartPauseSeconds.at(failures), stop);
    }
}

void RunnerConnection::connect(const std::stop_token& stop)
{
    if (m_link)
        return;
    m_sent.clear();
    m_sentBytes = 0;
    m_opened.clear();
    start(stop);
    // A runner with no problem open refuses this at once, which times the link. It travels with the first request.
    const Request probe = message::Describe();
    const Stopwatch watch;
    m_link->send(probe, stop);
    m_link->send(message::ListDevices(), stop);
    expect<message::Failure>(m_link->receive(stop));
    double roundTripMs = watch.milliseconds();
    auto devices = expect<message::Devices>(m_link->receive(stop));
    const auto nameIn = [&](const message::Devices& list) {
        return m_wanted.device < list.devices.size() ? list.devices[m_wanted.device].name : "";
    };
    // A scheduler may put the next runner on another kind of machine.
    if (m_devices && nameIn(*m_devices) != nameIn(devices))
        throw DeviceLost("after a restart the runner no longer has " + nameIn(*m_devices));
    if (m_devices)
        return;
    // Take the least of several round trips, in case the machine is busy. On a slow link one is enough.
    const bool isOwn = m_command == std::vector{installedPath("bin/ndtune-runner")};
    for (int repeat = 0; repeat < 4 && (isOwn || roundTripMs < remoteRoundTripMs); ++repeat) {
        const Stopwatch again;
        m_link->send(probe, stop);
        expect<message::Failure>(m_link->receive(stop));
        roundTripMs = std::min(roundTripMs, again.milliseconds());
    }
    m_traits = {.roundTripMs = roundTripMs, .buildSlots = std::clamp(devices.cores, 1U, maxBuildSlots)};
    m_devices = std::move(devices);
}

/// Opens the problem where need be, and returns whether it sent `follower` along, which saves a round trip. The
/// follower must launch nothing, because a runner that fails to open the problem still has the previous one.
bool RunnerConnection::prepare(const Request* follower, const std::stop_token& stop)
{
    connect(stop);
    const Problem* problem = m_wanted.problem.get();
    if (problem == nullptr)
        return false;
    message::Open open{m_wanted.device,
                       {problem->path, problem->settings, problem->inputs},
                       {},
                       m_wanted.buildLimitSeconds,
                       m_wanted.likeAcl};
    for (const auto& [path, file] : problem->files.files())
        open.hashes[path] = file.hash;
    std::string identity = serialise(Request(open));
    if (identity == m_opened)
        return false;
    if (m_sentBytes > maxSentBytes) {
        m_link.reset();
        connect(stop);
    }
    for (const auto& [path, file] : problem->files.files()) {
        if (m_sent.insert(file.hash).second) {
            m_link->send(message::SendFile{file.hash, *file.bytes}, stop);
            m_sentBytes += file.bytes->size();
        }
    }
    m_link->send(open, stop);
    if (follower != nullptr)
        m_link->send(*follower, stop);
    expect<message::Done>(m_link->receive(stop));
    m_opened = std::move(identity);
    return follower != nullptr;
}

} // namespace ndtune
