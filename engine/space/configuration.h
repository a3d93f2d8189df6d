#pragma once

#include "engine/base/size3.h"
#include "engine/base/value.h"

#include <string>

namespace ndtune {

/// One way to build and launch the thing that is tuned.
struct Configuration {
    /// The driver's choice also where the problem ties the local size to parameters, or a recorded space has none.
    Size3 lws = driverChoice;
    int wbsm = 0;
    /// In a pipeline tuned jointly, further stages' local sizes are here too, as "<stage>.lws_x" and so on.
    Values parameters;

    bool operator==(const Configuration& other) const;
    bool operator<(const Configuration& other) const;
};

/// "{32,4,1} wbsm=1 TILE=2". The driver's choice is "{0,0,0}" alone and is left out beside parameters.
std::string toString(const Configuration& configuration);

} // namespace ndtune
