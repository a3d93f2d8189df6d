#include "tests/kernels/plane.h"

#include <algorithm>
#include <cmath>
#include <random>

namespace ndtune::test {

Plane::Plane(Shape shape)
    : width(shape.width), height(shape.height), values(static_cast<std::size_t>(shape.width) * shape.height)
{
}

std::vector<double> randomNumbers(std::size_t count, int low, int high, unsigned seed)
{
    std::mt19937 generator(seed);
    std::vector<double> numbers(count);
    for (double& number : numbers)
        number = low + static_cast<int>(generator() % static_cast<unsigned>(high - low + 1));
    return numbers;
}

Plane testPicture(Shape shape)
{
    Plane picture(shape);
    const auto noise = randomNumbers(picture.values.size(), 0, 255, shape.width * 1000 + shape.height);
    for (int y = 0; y < shape.height; ++y) {
        for (int x = 0; x < shape.width; ++x) {
            const double grain = noise[y * shape.width + x];
            const int patch = (x / 13 + 2 * (y / 11)) % 5;
            const double waves = std::round(128 + 70 * std::sin(x / 5.0) * std::cos(y / 4.0) + grain / 12);
            picture.at(x, y) = patch == 0 ? grain : patch == 1 ? 255 * ((x / 5 + y / 4) % 2) : waves;
        }
    }
    return picture;
}

testing::AssertionResult matches(const std::vector<double>& actual, const std::vector<double>& expected,
                                 double tolerance)
{
    if (actual.size() != expected.size())
        return testing::AssertionFailure() << actual.size() << " values in place of " << expected.size();
    std::vector<std::size_t> wrong;
    for (std::size_t index = 0; index < actual.size(); ++index) {
        if (!(std::abs(actual[index] - expected[index]) <= tolerance))
            wrong.push_back(index);
    }
    if (wrong.empty())
        return testing::AssertionSuccess();
    return testing::AssertionFailure() << wrong.size() << " of " << actual.size() << " values are wrong; number "
                                       << wrong[0] << " is " << actual[wrong[0]] << ", not " << expected[wrong[0]];
}

} // namespace ndtune::test
