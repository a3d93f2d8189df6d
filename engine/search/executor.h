#pragma once

#include "engine/search/outcome.h"
#include "engine/search/result.h"

#include <functional>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

namespace ndtune {

class Run;

struct Launch {
    Configuration configuration;
    /// Compare the output with the reference afterwards. Unless the problem brings a reference, it is the output of
    /// the run's origin, so a search starts with a checked launch of that.
    bool check = false;
};

struct ExecutorTraits {
    bool exact = false;      ///< a launch always gives the same time, so it needs no repeats
    double roundTripMs = 0;  ///< what one call of `launch` costs whatever it holds
    unsigned buildSlots = 1; ///< how many new programs of one batch are built at once
};

/// Where launches happen: a runner, a recorded space, or the caller's own queue.
class Executor {
public:
    using Receiver = std::function<void(const Outcome&)>;

    virtual ~Executor() = default;

    /// Launches each entry exactly once, in order, and gives `receive` each outcome as it arrives. A candidate's
    /// failure is an outcome. After a stop request the rest may be left out. Throws Error where the device is lost.
    virtual void launch(std::span<const Launch> batch, const Receiver& receive, const std::stop_token& stop) = 0;

    virtual ExecutorTraits traits() const { return {}; }

    /// The launches that a configuration stands for. Empty where they are just the run's key and global size.
    virtual std::vector<StageLaunch> stages(const Configuration&) const { return {}; }

    /// Asked once, when the baseline has passed its checks: why a comparison with its output would prove nothing. The
    /// search then ends as inconclusive.
    virtual std::optional<Inconclusive> assessBaseline(const Configuration&, const std::stop_token&) { return {}; }

    /// Asked before a configuration may win. A failed outcome, such as Status::Hazard, rules it out; the search records
    /// that as a measurement and turns to the next best. It may take seconds, and it launches nothing that is timed.
    virtual std::optional<Outcome> vet(const Configuration&, const std::stop_token&) { return {}; }

    /// The last step of every search, before Result::stages is filled: adds what only the executor knows, such as the
    /// reference and the checks not made. It may make the result inconclusive.
    virtual void annotate(const Run&, Result&, const std::stop_token&) {}
};

} // namespace ndtune
