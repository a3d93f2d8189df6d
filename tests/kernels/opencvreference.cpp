#include "tests/kernels/opencvreference.h"

#include <opencv2/features2d.hpp>
#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <map>

namespace ndtune::test::opencv {

namespace {

cv::Mat toMat(const Plane& plane, int depth = CV_8U)
{
    cv::Mat converted;
    cv::Mat(plane.values).reshape(1, plane.height).convertTo(converted, depth);
    return converted;
}

Plane toPlane(const cv::Mat& mat)
{
    Plane plane({mat.cols * mat.channels(), mat.rows});
    mat.reshape(1).convertTo(cv::Mat(plane.height, plane.width, CV_64F, plane.values.data()), CV_64F);
    return plane;
}

int borderType(const std::string& border)
{
    const std::map<std::string, int> types{
        {"replicate", cv::BORDER_REPLICATE}, {"reflect", cv::BORDER_REFLECT_101}, {"zero", cv::BORDER_CONSTANT}};
    return types.at(border);
}

} // namespace

Plane sobel(const Plane& src, int size, bool alongX, const std::string& border)
{
    cv::Mat dst;
    cv::Sobel(toMat(src), dst, CV_64F, alongX ? 1 : 0, alongX ? 0 : 1, size, 1, 0, borderType(border));
    return toPlane(dst);
}

Plane correlate(const Plane& src, const Plane& matrix, const std::string& border)
{
    cv::Mat dst;
    cv::filter2D(toMat(src, CV_64F), dst, CV_64F, toMat(matrix, CV_64F), {-1, -1}, 0, borderType(border));
    return toPlane(dst);
}

Plane gaussian5x5(const Plane& src, const std::string& border)
{
    cv::Mat dst;
    cv::GaussianBlur(toMat(src, CV_64F), dst, {5, 5}, 0, 0, borderType(border));
    return toPlane(dst);
}

Plane transpose(const Plane& src)
{
    return toPlane(toMat(src, CV_64F).t());
}

Plane pyramidDown(const Plane& src, const std::string& border)
{
    cv::Mat dst;
    if (border != "zero") {
        cv::pyrDown(toMat(src), dst, {}, borderType(border));
        return toPlane(dst);
    }
    // pyrDown has no constant border, so the zeros go round the picture first.
    cv::Mat framed;
    cv::copyMakeBorder(toMat(src), framed, 2, 2, 2, 2, cv::BORDER_CONSTANT);
    cv::pyrDown(framed, dst);
    return toPlane(dst(cv::Rect(1, 1, (src.width + 1) / 2, (src.height + 1) / 2)).clone());
}

Plane integral(const Plane& src)
{
    cv::Mat dst;
    cv::integral(toMat(src), dst, CV_64F);
    return toPlane(dst(cv::Rect(1, 1, src.width, src.height)).clone());
}

Plane canny(const Plane& src, int low, int high)
{
    cv::Mat dst;
    cv::Canny(toMat(src), dst, low, high);
    return toPlane(dst);
}

Plane harris(const Plane& src, int block, double k, const std::string& border)
{
    cv::Mat dst;
    cv::cornerHarris(toMat(src), dst, block, 3, k, borderType(border));
    return toPlane(dst);
}

std::vector<std::array<double, 3>> fastCorners(const Plane& src, int threshold)
{
    std::vector<cv::KeyPoint> points;
    cv::FAST(toMat(src), points, threshold, true);
    std::vector<std::array<double, 3>> corners;
    corners.reserve(points.size());
    for (const cv::KeyPoint& point : points)
        corners.push_back({point.pt.x, point.pt.y, point.response});
    std::ranges::sort(corners);
    return corners;
}

Polar polar(const Plane& x, const Plane& y)
{
    cv::Mat lengths;
    cv::Mat degrees;
    cv::cartToPolar(toMat(x, CV_64F), toMat(y, CV_64F), lengths, degrees, true);
    return {toPlane(lengths), toPlane(degrees)};
}

std::optional<std::vector<double>> convertColor(const std::vector<double>& bytes, Shape shape, const std::string& from,
                                                const std::string& to)
{
    const std::map<std::string, int> codes{
        {"rgb rgbx", cv::COLOR_RGB2RGBA},     {"rgbx rgb", cv::COLOR_RGBA2RGB},
        {"yuyv rgb", cv::COLOR_YUV2RGB_YUYV}, {"yuyv rgbx", cv::COLOR_YUV2RGBA_YUYV},
        {"uyvy rgb", cv::COLOR_YUV2RGB_UYVY}, {"uyvy rgbx", cv::COLOR_YUV2RGBA_UYVY},
        {"nv12 rgb", cv::COLOR_YUV2RGB_NV12}, {"nv12 rgbx", cv::COLOR_YUV2RGBA_NV12},
        {"nv21 rgb", cv::COLOR_YUV2RGB_NV21}, {"nv21 rgbx", cv::COLOR_YUV2RGBA_NV21},
        {"iyuv rgb", cv::COLOR_YUV2RGB_IYUV}, {"iyuv rgbx", cv::COLOR_YUV2RGBA_IYUV},
        {"rgb iyuv", cv::COLOR_RGB2YUV_IYUV}, {"rgbx iyuv", cv::COLOR_RGBA2YUV_IYUV}};
    const auto code = codes.find(from + " " + to);
    if (code == codes.end())
        return std::nullopt;
    // Planes lie one under another, in a picture of one channel.
    const int channels = static_cast<int>(bytes.size()) / (shape.width * shape.height);
    cv::Mat src;
    cv::Mat(bytes).reshape(channels, static_cast<int>(bytes.size()) / channels / shape.width).convertTo(src, CV_8U);
    cv::Mat dst;
    cv::cvtColor(src, dst, code->second);
    return toPlane(dst).values;
}

} // namespace ndtune::test::opencv
