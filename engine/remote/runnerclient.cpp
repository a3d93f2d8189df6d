#include "engine/remote/runnerclient.h"

#include "engine/base/format.h"
#include "engine/base/installation.h"
#include "engine/base/stopwatch.h"
#include "engine/base/text.h"

#include <algorithm>
#include <cstring>

namespace ndtune {

namespace {

/// So many losses in a row, with no progress between them, are no accident.
constexpr int maxLosses = 4;
/// From so many on, launches travel alone, so that a loss can be tied to one.
constexpr int lossesForCare = 2;
/// A runner keeps every file that it was sent, until it is replaced for holding this much.
constexpr std::uint64_t maxSentBytes = 2ULL << 30;
constexpr unsigned maxBuildSlots = 16;
constexpr double plainlyFarMs = 25;

/// Drops the link unless the exchange ends well: after an exception it may hold half a message.
class LinkGuard {
public:
    explicit LinkGuard(std::unique_ptr<Link>& link) : m_link(link) {}
    ~LinkGuard()
    {
        if (!m_kept)
            m_link.reset();
    }
    void keep() { m_kept = true; }

private:
    std::unique_ptr<Link>& m_link;
    bool m_kept = false;
};

} // namespace

/// One call of `launch`, across as many runners as it takes.
struct RunnerClient::Batch {
    message::Selection& selection;
    std::span<const Launch> rest;
    const Executor::Receiver& receive;
    /// Configurations that killed a runner are not launched again.
    std::map<Configuration, Outcome> fatal;
    bool buildTogether = true;
    int losses = 0;
    int lossesInLaunch = 0;

    void deliver(Outcome outcome)
    {
        outcome.restarts = outcome.status == Status::Crashed || outcome.status == Status::Overrun ||
                           fatal.contains(rest.front().configuration);
        const Configuration& configuration = rest.front().configuration;
        if (outcome.status == Status::Ok && outcome.checked) {
            selection.reference = selection.reference.value_or(configuration);
            selection.referenceProven = selection.referenceProven || selection.reference == configuration;
        } else if (outcome.status != Status::Ok && selection.reference == configuration && !selection.referenceProven) {
            selection.reference.reset();
        }
        rest = rest.subspan(1);
        losses = lossesInLaunch = 0;
        receive(outcome);
    }
};

RunnerClient::RunnerClient(std::vector<std::string> command, Link::OutputHandler onOutput)
    : m_command(std::move(command)), m_onOutput(std::move(onOutput))
{
}

Outcome RunnerClient::outcomeOf(const message::Fault& fault, double timeoutSeconds) const
{
    const auto stage = static_cast<std::size_t>(fault.stage);
    const std::string where = m_problem && m_problem->stages.size() > 1 && stage < m_problem->stages.size()
                                  ? " in the stage " + inQuotes(m_problem->stages[stage].name)
                                  : "";
    const std::string signal = fault.signal != 0 ? ::strsignal(fault.signal) : "";
    if (fault.activity == message::Fault::Build)
        return {.status = Status::BuildError,
                .detail = fault.signal != 0
                              ? formatText("the compiler crashed{} ({})", where, signal)
                              : formatText("the compiler did not finish{} within {} s (see --build-timeout)", where,
                                           m_buildLimitSeconds)};
    if (fault.signal != 0)
        return {.status = Status::Crashed, .detail = formatText("it crashed{} ({})", where, signal)};
    return {.status = Status::Timeout,
            .detail = formatText("it ran{} for more than the timeout of {} s", where,
                                 fault.activity == message::Fault::Launch ? timeoutSeconds : stepLimitSeconds)};
}

template <typename Answer>
Answer RunnerClient::expect(Reply reply, double timeoutSeconds) const
{
    if (auto* answer = std::get_if<Answer>(&reply))
        return std::move(*answer);
    if (const auto* failure = std::get_if<message::Failure>(&reply)) {
        if (!failure->badInput)
            throw WorkFailed(failure->cause);
        throw failure->file.empty() ? InputError(failure->cause)
                                    : InputError(failure->file, failure->line, failure->cause);
    }
    if (const auto* fault = std::get_if<message::Fault>(&reply))
        throw WorkFailed((m_problem ? m_problem->path : "the OpenCL driver") + ": " +
                         outcomeOf(*fault, timeoutSeconds).detail);
    throw Error("the runner answered out of turn");
}

void RunnerClient::connect(const std::stop_token& stop)
{
    if (m_link)
        return;
    m_sent.clear();
    m_sentBytes = 0;
    m_opened.clear();
    m_link = std::make_unique<Link>(m_command, m_onOutput);
    m_link->greet(stop);
    // A runner with no problem open refuses this at once, which times the link. It travels with the first request.
    const Request probe = message::Describe();
    const Stopwatch watch;
    m_link->send(probe, stop);
    m_link->send(message::ListDevices(), stop);
    expect<message::Failure>(m_link->receive(stop), 0);
    double roundTripMs = watch.milliseconds();
    auto devices = expect<message::Devices>(m_link->receive(stop), 0);
    const auto nameIn = [&](const message::Devices& list) {
        return m_device < list.devices.size() ? list.devices[m_device].name : "";
    };
    // A scheduler may put the next runner on another kind of machine.
    if (m_devices && nameIn(*m_devices) != nameIn(devices))
        throw DeviceLost("after a restart the runner no longer has " + nameIn(*m_devices));
    if (m_devices)
        return;
    // A busy machine must not make a runner seem far away. Where it is plainly far, asking again costs too much.
    const bool isOwn = m_command == std::vector{installedPath("bin/ndtune-runner")};
    for (int repeat = 0; repeat < 4 && (isOwn || roundTripMs < plainlyFarMs); ++repeat) {
        const Stopwatch again;
        m_link->send(probe, stop);
        expect<message::Failure>(m_link->receive(stop), 0);
        roundTripMs = std::min(roundTripMs, again.milliseconds());
    }
    m_traits = {.roundTripMs = roundTripMs, .buildSlots = std::clamp(devices.cores, 1U, maxBuildSlots)};
    m_devices = std::move(devices);
}

/// Opens the problem where need be, and then says whether it has sent the follower too, which saves a round trip. The
/// follower must launch nothing: should the problem fail to open, the runner still has the one before.
bool RunnerClient::prepare(const Request* follower, const std::stop_token& stop)
{
    connect(stop);
    if (!m_problem)
        return false;
    message::Open open{m_device, {m_problem->path, m_problem->settings, m_problem->inputs}, {}, m_buildLimitSeconds};
    for (const auto& [path, file] : m_problem->files.files())
        open.hashes[path] = file.hash;
    std::string identity = serialise(Request(open));
    if (identity == m_opened)
        return false;
    if (m_sentBytes > maxSentBytes) {
        m_link.reset();
        connect(stop);
    }
    for (const auto& [path, file] : m_problem->files.files()) {
        if (m_sent.insert(file.hash).second) {
            m_link->send(message::SendFile{file.hash, *file.bytes}, stop);
            m_sentBytes += file.bytes->size();
        }
    }
    m_link->send(open, stop);
    if (follower != nullptr)
        m_link->send(*follower, stop);
    expect<message::Done>(m_link->receive(stop), 0);
    m_opened = std::move(identity);
    return follower != nullptr;
}

template <typename Answer>
Answer RunnerClient::call(const Request& request, double timeoutSeconds, const std::stop_token& stop)
{
    for (int losses = 1;; ++losses) {
        LinkGuard guard(m_link);
        try {
            if (!prepare(std::holds_alternative<message::Describe>(request) ? &request : nullptr, stop))
                m_link->send(request, stop);
            Reply reply = m_link->receive(stop);
            if (std::holds_alternative<Answer>(reply))
                guard.keep();
            return expect<Answer>(std::move(reply), timeoutSeconds);
        } catch (const LinkLost& lost) {
            // A command that never gave a runner is wrong, not unlucky.
            if (losses == maxLosses || (!m_devices && !lost.killed()))
                throw DeviceLost(lost.what());
        }
    }
}

const message::Devices& RunnerClient::devices(const std::stop_token& stop)
{
    if (!m_devices)
        call<message::Devices>(message::ListDevices(), 0, stop);
    return *m_devices;
}

void RunnerClient::open(std::size_t device, std::shared_ptr<const Problem> problem)
{
    m_device = device;
    m_problem = std::move(problem);
}

std::vector<StageFacts> RunnerClient::describe(const Values& parameters, const std::stop_token& stop)
{
    auto facts = call<std::vector<StageFacts>>(message::Describe{parameters}, 0, stop);
    facts.resize(m_problem->stages.size());
    return facts;
}

message::Selection RunnerClient::select(const Scope& scope, const Configuration& origin, double timeoutSeconds)
{
    return {++m_selections, scope, origin, timeoutSeconds};
}

std::vector<BufferStates> RunnerClient::inspect(const message::Inspect& request, const std::stop_token& stop)
{
    return call<std::vector<BufferStates>>(request, request.selection.timeoutSeconds, stop);
}

PassReport RunnerClient::pass(const message::RunPass& request, const std::stop_token& stop)
{
    auto report = call<PassReport>(request, request.timeoutSeconds, stop);
    report.stages.resize(m_problem->stages.size());
    return report;
}

void RunnerClient::attempt(Batch& batch, const std::stop_token& stop)
{
    LinkGuard guard(m_link);
    prepare(nullptr, stop);
    ++batch.lossesInLaunch;
    const bool careful = batch.losses >= lossesForCare;
    batch.buildTogether = batch.buildTogether && !careful;
    const auto end = careful ? batch.rest.begin() + 1 : std::ranges::find_if(batch.rest, [&](const Launch& launch) {
        return batch.fatal.contains(launch.configuration);
    });
    const std::span<const Launch> sent(batch.rest.begin(), end);
    m_link->send(message::LaunchBatch{batch.selection, {sent.begin(), sent.end()}, batch.buildTogether}, stop);
    for (std::size_t answered = 0;;) {
        Reply reply = m_link->receive(stop);
        if (const auto* some = std::get_if<message::Outcomes>(&reply);
            some != nullptr && answered + some->outcomes.size() <= sent.size()) {
            answered += some->outcomes.size();
            for (const Outcome& outcome : some->outcomes)
                batch.deliver(outcome);
            continue;
        }
        const auto* fault = std::get_if<message::Fault>(&reply);
        const auto culprit = fault != nullptr ? static_cast<std::size_t>(fault->launch) : 0;
        if (fault != nullptr && fault->makingReference != 0 && batch.selection.reference) {
            if (batch.selection.referenceProven)
                throw WorkFailed("the baseline ran before, but not when its output was needed again: " +
                                 outcomeOf(*fault, batch.selection.timeoutSeconds).detail);
            batch.selection.reference.reset();
        } else if (fault != nullptr && culprit < sent.size()) {
            batch.fatal[sent[culprit].configuration] = outcomeOf(*fault, batch.selection.timeoutSeconds);
        } else if (fault != nullptr && batch.buildTogether) {
            batch.buildTogether = false;
        } else if (!expect<message::Done>(std::move(reply), batch.selection.timeoutSeconds).needsRestart) {
            guard.keep();
        }
        if (fault == nullptr && answered == 0)
            throw Error("the runner answered no launch");
        return;
    }
}

/// Whether a fresh runner gets through the configuration that is known to be good.
bool RunnerClient::bearsReference(const Batch& suspect, const std::stop_token& stop)
{
    message::Selection selection = suspect.selection;
    if (!selection.referenceProven || selection.reference == suspect.rest.front().configuration)
        return false;
    bool passed = false;
    const Executor::Receiver note = [&](const Outcome& outcome) { passed = outcome.status == Status::Ok; };
    const std::array launches{Launch{selection.reference.value(), true}};
    Batch control{selection, launches, note, {}};
    try {
        attempt(control, stop);
    } catch (const LinkLost&) {
        return false;
    }
    return passed;
}

/// Returns where the batch can go on, and otherwise throws DeviceLost.
void RunnerClient::weighLoss(Batch& batch, const LinkLost& lost, const std::stop_token& stop)
{
    if (++batch.losses < maxLosses)
        return;
    // Fresh runners that each die at the same launch, as for lack of memory, were killed by it. Behind ssh that looks
    // like a broken link, so there the launch must also end a runner that has just borne the baseline.
    if (batch.lossesInLaunch < batch.losses - 1)
        throw DeviceLost(lost.what());
    if (lost.killed() || batch.losses > maxLosses)
        batch.fatal[batch.rest.front().configuration] = {
            .status = Status::Crashed,
            .detail = formatText("at this launch, {} times in a row, {}", batch.lossesInLaunch, lost.what())};
    else if (!bearsReference(batch, stop))
        throw DeviceLost(lost.what());
}

void RunnerClient::launch(message::Selection& selection, std::span<const Launch> launches,
                          const Executor::Receiver& receive, const std::stop_token& stop)
{
    Batch batch{selection, launches, receive, {}};
    while (!batch.rest.empty() && !stop.stop_requested()) {
        if (const auto known = batch.fatal.find(batch.rest.front().configuration); known != batch.fatal.end()) {
            batch.deliver(known->second);
            continue;
        }
        try {
            try {
                attempt(batch, stop);
            } catch (const LinkLost& lost) {
                weighLoss(batch, lost, stop);
            }
        } catch (const Stopped&) {
            return;
        }
    }
}

} // namespace ndtune
