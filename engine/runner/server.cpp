#include "engine/runner/server.h"

#include <algorithm>
#include <utility>

#include <sched.h>

namespace ndtune {

namespace {

/// Those that this process may use, which under a scheduler are not all of the machine's.
unsigned usableCores()
{
    cpu_set_t cores;
    return ::sched_getaffinity(0, sizeof(cores), &cores) == 0 ? static_cast<unsigned>(CPU_COUNT(&cores)) : 1;
}

} // namespace

void Server::serve()
{
    while (auto request = m_channel.receive()) {
        std::optional<Reply> reply;
        m_watchdog.begin(0);
        try {
            reply = std::visit([this](auto& each) { return handle(each); }, *request);
        } catch (const InputError& error) {
            reply = message::Failure{error.cause(), true, error.file(), error.line()};
        } catch (const std::bad_alloc&) {
            reply = message::Failure{"the runner is out of memory"};
        } catch (const std::exception& error) {
            reply = message::Failure{error.what()};
        }
        m_watchdog.end();
        if (reply)
            m_channel.send(*reply);
    }
}

DeviceHarness& Server::harness()
{
    if (!m_harness)
        throw Error("the runner has no problem open");
    return *m_harness;
}

void Server::select(const message::Selection& selection)
{
    m_watchdog.begin(selection.timeoutSeconds);
    if (std::exchange(m_selection, selection.serial) != selection.serial)
        harness().select(selection.scope, selection.padding);
}

std::optional<Reply> Server::handle(message::ListDevices&)
{
    return message::Devices{listDevices(), usableCores()};
}

std::optional<Reply> Server::handle(message::SendFile& request)
{
    m_files[request.hash] = {std::make_shared<const std::string>(std::move(request.bytes)), request.hash};
    return std::nullopt;
}

std::optional<Reply> Server::handle(message::Open& request)
{
    m_watchdog.setBuildLimit(request.buildLimitSeconds);
    FileStore files;
    files.seal();
    for (const auto& [path, hash] : request.hashes)
        files.add(path, m_files.at(hash));
    if (!m_harness || m_device != request.device)
        m_harness.emplace(request.device, m_watchdog);
    m_device = request.device;
    m_selection = 0;
    m_harness->open(loadProblem(request.problem, std::move(files)), request.likeAcl);
    return message::Done();
}

std::optional<Reply> Server::handle(message::Describe& request)
{
    return harness().describe(request.parameters, request.withResources);
}

std::optional<Reply> Server::handle(message::LaunchBatch& request)
{
    select(request.selection);

    std::map<Values, int> parameters;
    for (int place = 0; const Launch& launch : request.launches) {
        if (!harness().hasLaunched(launch.configuration))
            parameters.try_emplace(launch.configuration.parameters, place);
        ++place;
    }
    // All builds end before the first launch, so that none disturbs a CPU device's timings.
    if (request.buildTogether && parameters.size() > 1)
        harness().prebuild(parameters, usableCores());

    int place = 0;
    for (const auto& [configuration, check] : request.launches) {
        // Send buffered outcomes first: a new configuration may crash the runner.
        if (!harness().hasLaunched(configuration))
            m_channel.flush();
        m_watchdog.blame(place++);
        const auto& reference = request.selection.reference;
        const Outcome remade =
            check && reference && *reference != configuration ? harness().ensureReference(*reference) : Outcome();
        if (remade.status != Status::Ok && request.selection.referenceProven)
            throw Error("the baseline ran before, but not when its output was needed again: " + remade.detail);
        Outcome outcome = harness().launch(configuration, check);
        outcome.checkMs += remade.checkMs;
        outcome.buildMs += remade.buildMs;
        if (outcome.status == Status::LaunchError && !harness().isHealthy())
            outcome.status = Status::Crashed;
        // A write past the guards may have damaged anything in the process.
        const bool tainted = outcome.status == Status::Crashed || outcome.status == Status::Overrun;
        if (auto survey = harness().takeSurvey())
            m_channel.send(std::move(*survey));
        m_channel.hold(std::move(outcome));
        if (tainted)
            return message::Done{.needsRestart = true};
    }
    return message::Done();
}

std::optional<Reply> Server::handle(message::Inspect& request)
{
    select(request.selection);
    return harness().inspect(request.configuration, request.selection.reference.value_or(request.configuration));
}

std::optional<Reply> Server::handle(message::RunProbe& request)
{
    select(request.selection);
    return harness().probe(request.probe, request.configuration, request.memory);
}

std::optional<Reply> Server::handle(message::RunPass& request)
{
    m_watchdog.begin(request.timeoutSeconds);
    m_selection = 0;
    return harness().pass(request.choice, request.buffers, request.repeats);
}

} // namespace ndtune
