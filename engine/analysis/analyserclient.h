#pragma once

#include "engine/base/error.h"
#include "engine/base/place.h"

#include <cstdint>
#include <stop_token>
#include <string>
#include <string_view>

namespace ndtune {

/// The analyser gave no answer. Work can go on without one, saying which check was not made; what() gives the reason.
class AnalyserError : public Error {
public:
    enum class Cause {
        Absent,
        Refused, ///< it cannot read or run this kernel
        TimedOut,
        Crashed, ///< also by passing its limit of memory
    };

    AnalyserError(Cause cause, const std::string& reason, const Place& place = {});

    Cause cause() const { return m_cause; }
    /// The line that a refusal is about, if any, and the reason without it.
    const Place& place() const { return m_place; }
    const std::string& reason() const { return m_reason; }

private:
    Cause m_cause;
    std::string m_reason;
    Place m_place;
};

struct AnalyserOptions {
    std::stop_token stop;
    double maxSeconds = 30;
    std::uint64_t maxBytes = std::uint64_t{4} << 30;
};

/// Beside the other programs, unless the environment variable NDTUNE_ANALYSER names another file.
std::string analyserPath();
bool hasAnalyser();

/// The answer to a request of a kind that engine/analyser/main.cpp lists, from the cache or from a new ndtune-analyser.
/// The request must hold all that the answer depends on. Any thread may call this. Throws AnalyserError and Stopped.
std::string askAnalyser(std::string_view kind, std::string_view request, const AnalyserOptions& options);

} // namespace ndtune
