#pragma once

#include "engine/search/observer.h"

#include <stop_token>

namespace ndtune::test {

/// Keeps what a search tells its observer, and can stop it after some launches.
struct Listener : RunObserver {
    void measured(const Measurement& measurement, bool /*resumed*/) override
    {
        measurements.push_back(measurement);
        if (measurements.size() == stopAfter)
            stop.request_stop();
    }
    void progressed(const Progress& each) override { progress.push_back(each); }
    void noted(Severity, const std::string& line) override { log += line + "\n"; }

    std::vector<Measurement> measurements;
    std::vector<Progress> progress;
    std::string log;
    std::size_t stopAfter = 0;
    std::stop_source stop;
};

} // namespace ndtune::test
