#include "engine/opencl/guards.h"

#include <random>

namespace ndtune {

std::string guardContent(const std::string& bufferName)
{
    constexpr char floatExponent = 0x41;
    std::seed_seq seed(bufferName.begin(), bufferName.end());
    std::minstd_rand random(seed);
    std::string content(2 * guardBytes, floatExponent);
    // Zeros and all ones are what stray writes most often hold.
    for (std::size_t at = 0; at < content.size(); ++at) {
        if (at % sizeof(float) != sizeof(float) - 1)
            content[at] = static_cast<char>(2 + random() % 252);
    }
    return content;
}

} // namespace ndtune
