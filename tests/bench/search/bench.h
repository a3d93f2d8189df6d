#pragma once

#include <cstdint>
#include <ctime>
#include <string>
#include <vector>

namespace ndtune::bench {

struct Options {
    std::uint64_t seeds = 10;
    std::uint64_t firstSeed = 1;
    std::string only;    ///< parts of the names of the spaces or kernels to use, separated by commas
    bool detail = false; ///< a line for each space

    bool wants(const std::string& name) const;
};

/// The processor time of this thread, which a busy machine does not stretch.
inline double threadMs()
{
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) * 1e3 + static_cast<double>(now.tv_nsec) * 1e-6;
}

// Each prints one part of the report.
void localSizes(const Options& options);
void permuted(const Options& options);
void growth(const Options& options);
void twelveLaunches(const Options& options);
/// Records the fresh spaces anew on the default device, into the source tree.
void record(const Options& options);
void parameters(const Options& options);
void verdicts(const Options& options);
void synthetic(const Options& options);
void latency(const Options& options);
void thinking(const Options& options);
void live(const Options& options);

} // namespace ndtune::bench
