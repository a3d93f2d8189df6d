#pragma once

#include "engine/search/run.h"

#include <optional>
#include <string>

namespace ndtune {

struct Progress {
    std::uint64_t launches = 0;
    std::uint64_t tried = 0; ///< distinct configurations
    std::uint64_t failed = 0;
    std::uint64_t candidates = 0;
    double fraction = 0; ///< of the whole search, as far as it can be told
    std::optional<double> secondsLeft;
};

enum class Severity { Note, Warning };

/// Hears of each search as `started`, then measurements and progress, then `finished`, on the searching thread.
class RunObserver {
public:
    virtual ~RunObserver() = default;

    virtual void started(const RunInfo&) {}
    /// `resumed` marks a measurement that comes from the journal and was not made again.
    virtual void measured(const Measurement&, bool /*resumed*/) {}
    virtual void progressed(const Progress&) {}
    virtual void finished(const Run&) {}
    /// A line for the log. It may also come between searches.
    virtual void noted(Severity, const std::string&) {}
};

} // namespace ndtune
