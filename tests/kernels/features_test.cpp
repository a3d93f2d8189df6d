#include "tests/kernels/library.h"
#include "tests/kernels/opencvreference.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace ndtune::test {
namespace {

using Records = std::vector<std::array<double, 3>>;

Records sortedRecords(const Library::Outputs& outputs, const std::string& name)
{
    Records records(static_cast<std::size_t>(outputs["count"].at(0)));
    for (std::size_t index = 0; index < 3 * records.size(); ++index)
        records[index / 3].at(index % 3) = outputs[name].at(index / 3 * 4 + index % 3);
    std::ranges::sort(records);
    return records;
}

TEST(Canny, EqualsOpenCv)
{
    Library library;
    for (const auto& [low, high] : {std::pair{50, 150}, {0, 900}, {200, 200}}) {
        const Settings settings{{"low", std::to_string(low)}, {"high", std::to_string(high)}};
        for (const Shape shape : testShapes()) {
            SCOPED_TRACE(toString(withShape(settings, shape)));
            const Plane src = testPicture(shape);
            EXPECT_TRUE(matches(library.runOn("canny", settings, src, {"edges"})["edges"],
                                opencv::canny(src, low, high).values));
        }
    }
}

TEST(Canny, TracesAFaintWindingEdgeToItsEnd)
{
    // A faint comb, whose outline is one long line, with a single bright spot at the end that is launched last.
    Plane src({203, 150});
    for (int y = 5; y < 145; ++y) {
        for (int x = 5; x < 195; ++x)
            src.at(x, y) = x < 12 || y % 20 >= 10 ? 20 : 0;
    }
    const Plane withoutSpot = src;
    src.at(194, 139) = 255;

    Library library;
    const auto outputs = library.runOn("canny", {}, src, {"edges"});
    EXPECT_TRUE(matches(outputs["edges"], opencv::canny(src, 50, 150).values));
    EXPECT_GT(std::ranges::count(outputs["edges"], 255), 300);
    EXPECT_GT(outputs.pass.stages.at(2).launches, 2U);
    EXPECT_EQ(std::ranges::max(library.runOn("canny", {}, withoutSpot, {"edges"})["edges"]), 0);
}

TEST(Harris, IsOpenCvsWithinAMillionth)
{
    Library library;
    const Choices choices{
        {"block", {"3", "5", "7"}}, {"border", {"replicate", "reflect", "zero"}}, {"k_thousandths", {"40", "60"}}};
    for (const Settings& settings : cover(choices)) {
        for (const Shape shape : testShapes()) {
            SCOPED_TRACE(toString(withShape(settings, shape)));
            const Plane src = testPicture(shape);
            const Plane expected =
                opencv::harris(src, std::stoi(settings.at("block")), std::stod(settings.at("k_thousandths")) / 1000,
                               settings.at("border"));
            // Scores reach about 0.1.
            EXPECT_TRUE(matches(library.runOn("harris", settings, src, {"score"})["score"], expected.values, 1e-6));
        }
    }
}

TEST(FastCorners, PlacesAndScoresEqualOpenCvs)
{
    Library library;
    auto shapes = testShapes();
    shapes.insert(shapes.end(), {{7, 7}, {8, 61}});
    std::size_t found = 0;
    for (const int threshold : {20, 1, 100}) {
        const Settings settings{{"threshold", std::to_string(threshold)}};
        for (const Shape shape : shapes) {
            SCOPED_TRACE(toString(withShape(settings, shape)));
            const Plane src = testPicture(shape);
            const Records expected = opencv::fastCorners(src, threshold);
            EXPECT_EQ(sortedRecords(library.runOn("fast_corners", settings, src, {"keypoints", "count"}), "keypoints"),
                      expected);
            found += expected.size();
        }
    }
    EXPECT_GT(found, 500U);
}

TEST(FastCorners, ThePictureMarksEachCornerAndNothingFarFromOne)
{
    Library library;
    Plane src({64, 48});
    src.at(40, 10) = src.at(12, 30) = 200;
    const auto outputs = library.runOn("fast_corners", {}, src, {"keypoints"});
    const Picture picture = toPicture(outputs.pass.buffers.at(0)).value_or(Picture{});
    const auto isMarked = [&](int x, int y) { return picture.rgba.at(4UL * (y * src.width + x)) != 0; };
    EXPECT_TRUE(isMarked(40, 10) && isMarked(12, 30));
    for (int at = 0; at < src.width * src.height; ++at) {
        const int x = at % src.width;
        const int y = at / src.width;
        const bool near = std::hypot(x - 40, y - 10) < 4 || std::hypot(x - 12, y - 30) < 4;
        EXPECT_TRUE(near || !isMarked(x, y)) << x << ", " << y;
    }
}

// OpenCV's HOG weighs pixels by a Gaussian and shares them among cells, so it is no reference for this one.
class HostHog {
public:
    static constexpr int bins = 9;
    using Block = std::array<double, 4UL * bins>; ///< [bin][cell]

    HostHog(const Plane& src, std::string norm) : m_norm(std::move(norm))
    {
        m_cells.fill(Plane({src.width / 8, src.height / 8}));
        const Plane gx = opencv::sobel(src, 1, true, "replicate");
        const Plane gy = opencv::sobel(src, 1, false, "replicate");
        for (int y = 0; y < src.height / 8 * 8; ++y) {
            for (int x = 0; x < src.width / 8 * 8; ++x) {
                const double degrees = std::atan2(gy.at(x, y), gx.at(x, y)) * 180 / std::numbers::pi + 360;
                const double place = (degrees - 10) / 20;
                const auto lower = static_cast<std::size_t>(place);
                const double share = place - std::floor(place);
                const double length = std::hypot(gx.at(x, y), gy.at(x, y));
                m_cells.at(lower % bins).at(x / 8, y / 8) += (1 - share) * length;
                m_cells.at((lower + 1) % bins).at(x / 8, y / 8) += share * length;
            }
        }
    }

    int blocksX() const { return m_cells[0].width - 1; }
    int blocksY() const { return m_cells[0].height - 1; }

    Block block(int x, int y) const
    {
        Block values{};
        for (int index = 0; index < 4 * bins; ++index)
            values.at(index) = m_cells.at(index / 4).at(x + index % 2, y + index / 2 % 2);
        normalise(values, 1);
        if (m_norm == "l2hys") {
            for (double& value : values)
                value = std::min(value, 0.2);
            normalise(values, 1e-6);
        }
        return values;
    }

    std::vector<double> descriptor() const
    {
        const int blocks = blocksX() * blocksY();
        std::vector<double> values(4UL * bins * blocks);
        for (int at = 0; at < blocks; ++at) {
            const Block one = block(at % blocksX(), at / blocksX());
            for (int index = 0; index < 4 * bins; ++index)
                values[(index / 4 * blocks + at) * 4 + index % 4] = one.at(index);
        }
        return values;
    }

    /// The left, top and score of every window, sorted.
    Records windows(Shape window, const std::vector<double>& weights) const
    {
        const int across = window.width / 8 - 1;
        const int down = window.height / 8 - 1;
        Records all;
        for (int x = 0; x + across <= blocksX(); ++x) {
            for (int y = 0; y + down <= blocksY(); ++y) {
                double score = 0;
                for (int at = 0; at < across * down; ++at) {
                    const Block one = block(x + at % across, y + at / across);
                    score = std::inner_product(one.begin(), one.end(), weights.begin() + 4L * bins * at, score);
                }
                all.push_back({8.0 * x, 8.0 * y, score});
            }
        }
        return all;
    }

private:
    void normalise(Block& values, double least) const
    {
        const double size = m_norm == "l1"
                                ? std::accumulate(values.begin(), values.end(), least)
                                : std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), least));
        for (double& value : values)
            value /= size;
    }

    std::string m_norm;
    std::array<Plane, bins> m_cells;
};

TEST(HogDescriptor, IsTheHostsWithinATenThousandth)
{
    Library library;
    for (const Settings& settings : cover({{"norm", {"l2hys", "l2", "l1"}}})) {
        for (const Shape shape : {Shape{144, 52}, {16, 16}, {131, 37}, {17, 101}}) {
            SCOPED_TRACE(toString(withShape(settings, shape)));
            const Plane src = testPicture(shape);
            EXPECT_TRUE(matches(library.runOn("hog_descriptor", settings, src, {"descriptor"})["descriptor"],
                                HostHog(src, settings.at("norm")).descriptor(), 1e-4));
        }
    }
}

TEST(HogDetector, FindsTheWindowsThatTheHostFinds)
{
    Library library;
    for (const auto& [shape, window] :
         {std::pair{Shape{160, 168}, Shape{64, 128}}, {{131, 37}, {24, 16}}, {{16, 16}, {16, 16}}}) {
        const Plane src = testPicture(shape);
        const auto weights = randomNumbers(36UL * (window.width / 8 - 1) * (window.height / 8 - 1), -3, 3, 2);
        Records expected = HostHog(src, "l2hys").windows(window, weights);

        // Just under the middle score, so that about half of the windows pass.
        Records byScore = expected;
        std::ranges::sort(byScore, {}, [](const auto& record) { return record[2]; });
        const auto threshold = static_cast<int>(byScore[byScore.size() / 2][2] * 1000) - 10;
        std::erase_if(expected, [&](const auto& record) { return record[2] * 1000 <= threshold; });

        const Settings settings = withShape({{"window_width", std::to_string(window.width)},
                                             {"window_height", std::to_string(window.height)},
                                             {"threshold_thousandths", std::to_string(threshold)}},
                                            shape);
        SCOPED_TRACE(toString(settings));
        const auto outputs =
            library.run("hog_detector", settings,
                        {{"src", bytesOf<unsigned char>(src.values)}, {"weights", bytesOf<float>(weights)}},
                        {"detections", "count"});
        const Records actual = sortedRecords(outputs, "detections");
        ASSERT_EQ(actual.size(), expected.size());
        for (std::size_t index = 0; index < actual.size(); ++index) {
            EXPECT_TRUE(matches({actual[index].begin(), actual[index].end()},
                                {expected[index].begin(), expected[index].end()}, 5e-3));
        }
    }
}

} // namespace
} // namespace ndtune::test
