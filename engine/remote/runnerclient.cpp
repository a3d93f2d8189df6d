#include "engine/remote/runnerclient.h"

#include "engine/base/format.h"

#include <algorithm>
#include <utility>

namespace ndtune {

namespace {

/// After this many runners in a row are lost without progress, the device or the launch is at fault.
constexpr int maxLosses = 4;
/// From this many on, launches are sent one at a time, so that a loss can be tied to one.
constexpr int lossesBeforeSingleLaunches = 2;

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

RunnerClient::RunnerClient(std::vector<std::string> command, Link::OutputHandler onOutput,
                           const Link::OutputHandler& onNote)
    : m_connection(std::move(command), std::move(onOutput), onNote), m_onNote(onNote)
{
}

Reply RunnerClient::call(const Request& request, const std::stop_token& stop)
{
    for (int losses = 1;; ++losses) {
        RunnerConnection::Exchange exchange(m_connection);
        try {
            exchange.send(request, stop);
            Reply reply = exchange.receive(stop);
            if (!std::holds_alternative<message::Failure>(reply) && !std::holds_alternative<message::Fault>(reply))
                exchange.keep();
            return reply;
        } catch (const LinkLost& lost) {
            if (losses == maxLosses || (!m_connection.devices() && !lost.killed()))
                throw DeviceLost(lost.what());
        }
    }
}

const message::Devices& RunnerClient::devices(const std::stop_token& stop)
{
    if (!m_connection.devices())
        m_connection.expect<message::Devices>(call(message::ListDevices(), stop));
    return m_connection.devices().value();
}

void RunnerClient::open(OpenProblem opened)
{
    if (opened.buildLimitSeconds != m_connection.opened().buildLimitSeconds)
        m_failedBuilds = {};
    m_connection.open(std::move(opened));
}

Variables RunnerClient::variablesOf(const Values& parameters) const
{
    return problem().variables(m_connection.devices().value().devices.at(m_connection.opened().device), parameters);
}

void RunnerClient::noteBuildFault(const message::Fault& fault, const Values& parameters)
{
    if (fault.activity != message::Fault::Build)
        return;
    const Outcome outcome = m_connection.outcomeOf(fault, 0);
    m_failedBuilds.add(problem(), static_cast<std::size_t>(fault.stage), variablesOf(parameters), outcome);
    if (!parameters.empty())
        m_onNote(formatText("with {}, {}", toString(parameters), outcome.detail));
}

std::vector<StageFacts> RunnerClient::describe(const Values& parameters, const std::stop_token& stop,
                                               bool withResources)
{
    if (const auto failure = m_failedBuilds.find(problem(), variablesOf(parameters)))
        throw WorkFailed(problem().path + ": " + failure->detail);
    Reply reply = call(message::Describe{parameters, withResources}, stop);
    if (const auto* fault = std::get_if<message::Fault>(&reply))
        noteBuildFault(*fault, parameters);
    auto facts = m_connection.expect<std::vector<StageFacts>>(std::move(reply));
    facts.resize(problem().stages.size());
    return facts;
}

message::Selection RunnerClient::select(const Scope& scope, const Configuration& origin, double timeoutSeconds)
{
    m_survey.reset();
    return {++m_selections, scope, origin, timeoutSeconds};
}

std::vector<std::uint64_t> RunnerClient::probe(const message::RunProbe& request, const std::stop_token& stop)
{
    auto counts =
        m_connection.expect<std::vector<std::uint64_t>>(call(request, stop), request.selection.timeoutSeconds);
    counts.resize(request.probe == Probe::Overwrites ? request.memory.size() : 1);
    return counts;
}

std::vector<BufferStates> RunnerClient::inspect(const message::Inspect& request, const std::stop_token& stop)
{
    return m_connection.expect<std::vector<BufferStates>>(call(request, stop), request.selection.timeoutSeconds);
}

PassReport RunnerClient::pass(const message::RunPass& request, const std::stop_token& stop)
{
    auto report = m_connection.expect<PassReport>(call(request, stop), request.timeoutSeconds);
    report.stages.resize(problem().stages.size());
    return report;
}

std::optional<Outcome> RunnerClient::knownFailure(const Batch& batch, const Configuration& configuration) const
{
    if (const auto known = batch.fatal.find(configuration); known != batch.fatal.end())
        return known->second;
    return m_failedBuilds.empty() ? std::nullopt
                                  : m_failedBuilds.find(problem(), variablesOf(configuration.parameters));
}

/// Throws WorkFailed where the fault is no candidate's, and trying again cannot help.
void RunnerClient::blame(Batch& batch, std::span<const Launch> sent, const message::Fault& fault)
{
    const double timeoutSeconds = batch.selection.timeoutSeconds;
    if (fault.makingReference != 0 && batch.selection.reference) {
        if (batch.selection.referenceProven)
            throw WorkFailed("the baseline ran before, but not when its output was needed again: " +
                             m_connection.outcomeOf(fault, timeoutSeconds).detail);
        batch.selection.reference.reset();
    } else if (const auto culprit = static_cast<std::size_t>(fault.launch); culprit < sent.size()) {
        batch.fatal[sent[culprit].configuration] = m_connection.outcomeOf(fault, timeoutSeconds);
        noteBuildFault(fault, sent[culprit].configuration.parameters);
    } else if (!std::exchange(batch.buildTogether, false)) {
        m_connection.expect<message::Done>(fault, timeoutSeconds);
    }
}

void RunnerClient::attempt(Batch& batch, const std::stop_token& stop)
{
    const bool singly = batch.losses >= lossesBeforeSingleLaunches;
    batch.buildTogether = batch.buildTogether && !singly;
    const auto failsAnyway = [&](const Launch& launch) {
        return knownFailure(batch, launch.configuration).has_value();
    };
    const std::span<const Launch> sent(batch.rest.begin(),
                                       singly ? batch.rest.begin() + 1 : std::ranges::find_if(batch.rest, failsAnyway));
    RunnerConnection::Exchange exchange(m_connection);
    try {
        exchange.send(message::LaunchBatch{batch.selection, {sent.begin(), sent.end()}, batch.buildTogether}, stop);
        for (std::size_t answered = 0;;) {
            Reply reply = exchange.receive(stop);
            const auto* some = std::get_if<message::Outcomes>(&reply);
            if (some != nullptr && answered + some->outcomes.size() <= sent.size()) {
                answered += some->outcomes.size();
                for (const Outcome& outcome : some->outcomes)
                    batch.deliver(outcome);
            } else if (auto* survey = std::get_if<LaunchSurvey>(&reply)) {
                m_survey = std::move(*survey);
            } else if (const auto* fault = std::get_if<message::Fault>(&reply)) {
                return blame(batch, sent, *fault);
            } else {
                if (!m_connection.expect<message::Done>(std::move(reply)).needsRestart)
                    exchange.keep();
                if (answered == 0)
                    throw Error("the runner answered no launch");
                return;
            }
        }
    } catch (const LinkLost&) {
        batch.lossesInLaunch += exchange.wasSent() ? 1 : 0;
        throw;
    }
}

/// Whether a fresh runner gets through the configuration that is known to be good.
bool RunnerClient::referenceStillRuns(const Batch& suspect, const std::stop_token& stop)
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
void RunnerClient::handleLoss(Batch& batch, const LinkLost& lost, const std::stop_token& stop)
{
    if (++batch.losses < maxLosses)
        return;
    // A launch is blamed when fresh runners keep dying at it, as for lack of memory. Over ssh such a death looks like a
    // lost connection, so there it is blamed only if the baseline runs and the launch then kills the runner again.
    if (batch.lossesInLaunch < batch.losses - 1)
        throw DeviceLost(lost.what());
    if (lost.killed() || batch.losses > maxLosses)
        batch.fatal[batch.rest.front().configuration] = {
            .status = Status::Crashed,
            .detail = formatText("at this launch, {} times in a row, {}", batch.lossesInLaunch, lost.what())};
    else if (!referenceStillRuns(batch, stop))
        throw DeviceLost(lost.what());
}

void RunnerClient::launch(message::Selection& selection, std::span<const Launch> launches,
                          const Executor::Receiver& receive, const std::stop_token& stop)
{
    Batch batch{selection, launches, receive, {}};
    while (!batch.rest.empty() && !stop.stop_requested()) {
        if (const auto known = knownFailure(batch, batch.rest.front().configuration)) {
            batch.deliver(*known);
            continue;
        }
        try {
            try {
                attempt(batch, stop);
            } catch (const LinkLost& lost) {
                handleLoss(batch, lost, stop);
            }
        } catch (const Stopped&) {
            return;
        }
    }
}

} // namespace ndtune
