#pragma once

#include "tests/kernels/plane.h"

#include <array>
#include <optional>
#include <string>
#include <vector>

/// OpenCV's answers, on the host. Planes that go in hold bytes. A border is "replicate", "reflect" or "zero".
namespace ndtune::test::opencv {

/// A size of 1 gives central differences.
Plane sobel(const Plane& src, int size, bool alongX, const std::string& border);
Plane correlate(const Plane& src, const Plane& matrix, const std::string& border);
Plane gaussian5x5(const Plane& src, const std::string& border);
Plane transpose(const Plane& src);
Plane pyramidDown(const Plane& src, const std::string& border);
/// Without OpenCV's first row and column of zeros.
Plane integral(const Plane& src);
Plane canny(const Plane& src, int low, int high);
Plane harris(const Plane& src, int block, double k, const std::string& border);
/// x, y and score, sorted.
std::vector<std::array<double, 3>> fastCorners(const Plane& src, int threshold);

struct Polar {
    Plane lengths;
    Plane degrees; ///< OpenCV promises about 0.3 degrees
};
Polar polar(const Plane& x, const Plane& y);

/// Nothing where OpenCV has no such conversion.
std::optional<std::vector<double>> convertColor(const std::vector<double>& bytes, Shape shape, const std::string& from,
                                                const std::string& to);

} // namespace ndtune::test::opencv
