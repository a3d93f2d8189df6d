#pragma once

#include <cstddef>
#include <memory>
#include <string>

namespace ndtune::bench {

struct Shape {
    std::size_t m = 0, n = 0, k = 0, batches = 1;
};

/// CLBlast's single-precision routines, timed as NDTune times its own: the device's time for each kernel that the
/// routine launches, added up, in milliseconds. Failures throw Error.
class ClblastPeer {
public:
    /// Each of the three buffers holds `elements` floats, random in the inputs.
    ClblastPeer(const std::string& deviceName, std::size_t elements);
    ~ClblastPeer();

    /// The options that make CLBlast's tuners use this device.
    std::string deviceOptions() const;

    void setDotGroups(std::size_t first, std::size_t second);
    double dot(std::size_t n);
    /// Row-major, with neither matrix transposed.
    double gemm(const Shape& shape);

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace ndtune::bench
