#pragma once

#include "engine/program/optimizereport.h"
#include "engine/search/observer.h"

#include <cstddef>
#include <optional>
#include <string>

namespace ndtune {

enum class OptimizeStep { Profile, Capture, Tune, Generalise, Confirm };

struct OptimizeProgress {
    OptimizeStep step = OptimizeStep::Profile;
    /// Which kernel, in Tune and Generalise, and else which run of the program. From 1.
    std::size_t number = 0;
    std::size_t count = 0; ///< 0 where it is not known yet
    std::string kernel;    ///< its name, in Tune and Generalise
    std::optional<double> secondsLeft;
};

/// "Tuning blur (3 of 12), 20 s left".
std::string toString(const OptimizeProgress& progress);

/// Hears each search as a RunObserver, and the steps around them. All calls come on the thread that does the work.
class OptimizeObserver : public RunObserver {
public:
    virtual void stepped(const OptimizeProgress&) {}
    /// Once, as soon as the kernels' shares are known.
    virtual void profiled(const OptimizeReport&) {}
    /// After each later change to a kernel's entry. The kernels keep their order.
    virtual void updated(const OptimizeReport&) {}
};

} // namespace ndtune
