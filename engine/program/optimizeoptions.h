#pragma once

#include "engine/capture/programrun.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ndtune {

struct OptimizeOptions {
    std::string table; ///< a JSON table, new or to add to
    /// "all", "none", or names of rewrites separated by commas. "all" means those that keep the output bit for bit.
    std::string rewrites = "all";
    /// For all searches together. Without it: 30 s, or more where kernels are many or launches long.
    std::optional<double> maxSeconds;
    std::vector<std::string> checkFiles; ///< that the program writes, compared like its standard output
    /// `folder` keeps the captured launches and journals. Without one they lie beside the table until the work is done.
    CaptureOptions capture;
    /// Shell patterns of kernels whose own local size may be replaced although they may depend on it.
    std::vector<std::string> overrides;
    std::optional<unsigned> runs;         ///< each way in a comparison; without it, as many as the noise calls for
    std::optional<double> timeoutSeconds; ///< for one launch; without it, from the program's own launch
    std::uint64_t seed = 1;
};

} // namespace ndtune
