#pragma once

#include <gtest/gtest.h>

#include <cstring>
#include <string>
#include <vector>

namespace ndtune::test {

struct Shape {
    int width = 0;
    int height = 0;
};

/// One channel of a picture. A double holds every value of every kernel's output exactly.
struct Plane {
    int width = 0;
    int height = 0;
    std::vector<double> values;

    explicit Plane(Shape shape = {});

    double& at(int x, int y) { return values[y * width + x]; }
    double at(int x, int y) const { return values[y * width + x]; }
};

/// Whole numbers from `low` to `high`, the same for the same seed.
std::vector<double> randomNumbers(std::size_t count, int low, int high, unsigned seed);

/// Bytes with black and white patches for the extremes, ramps for faint edges, and noise.
Plane testPicture(Shape shape);

template <typename Element>
std::string bytesOf(const std::vector<double>& values)
{
    std::string bytes(values.size() * sizeof(Element), '\0');
    for (std::size_t index = 0; index < values.size(); ++index) {
        const auto element = static_cast<Element>(values[index]);
        std::memcpy(&bytes[index * sizeof(Element)], &element, sizeof(Element));
    }
    return bytes;
}

/// Fails with the first value that is further than `tolerance` from the expected one, and how many are.
testing::AssertionResult matches(const std::vector<double>& actual, const std::vector<double>& expected,
                                 double tolerance = 0);

} // namespace ndtune::test
