// Times four tuned kernels beside OpenCV's OpenCL path, on the same device and the same picture, in alternating rounds.

#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/stopwatch.h"
#include "engine/session/session.h"
#include "engine/table/tablefile.h"

#include <opencv2/core/ocl.hpp>
#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <iostream>

using namespace ndtune;

namespace {

constexpr int rounds = 9;
constexpr unsigned passes = 5;

using Outputs = std::array<cv::UMat, 3>;

struct Operation {
    std::string id;
    std::function<void(const cv::UMat&, Outputs&)> inOpenCv;
};

std::vector<Operation> operations()
{
    return {{"sobel3x3",
             [](const cv::UMat& src, Outputs& out) {
                 cv::Sobel(src, out[0], CV_16S, 1, 0, 3, 1, 0, cv::BORDER_REPLICATE);
                 cv::Sobel(src, out[1], CV_16S, 0, 1, 3, 1, 0, cv::BORDER_REPLICATE);
             }},
            {"color_planar_to_packed",
             [](const cv::UMat& src, Outputs& out) { cv::cvtColor(src, out[0], cv::COLOR_YUV2RGBA_NV12); }},
            {"gaussian_pyramid",
             [](const cv::UMat& src, Outputs& out) {
                 cv::pyrDown(src, out[0]);
                 cv::pyrDown(out[0], out[1]);
                 cv::pyrDown(out[1], out[2]);
             }},
            {"canny", [](const cv::UMat& src, Outputs& out) { cv::Canny(src, out[0], 50, 150); }}};
}

double median(std::vector<double> values)
{
    std::ranges::sort(values);
    return values[values.size() / 2];
}

void compare(Session& session, const Table& table, const Operation& operation, int width, int height)
{
    const TargetRequest request{operation.id, {{"width", std::to_string(width)}, {"height", std::to_string(height)}}};
    std::string bytes = session.run(request, {.buffers = {"src"}, .timeoutSeconds = 120}, &table).buffers.at(0).bytes;
    cv::UMat src;
    cv::Mat(static_cast<int>(bytes.size()) / width, width, CV_8U, bytes.data()).copyTo(src);
    Outputs outputs;

    std::vector<double> ours;
    std::vector<double> theirs;
    for (int round = 0; round < rounds; ++round) {
        double total = 0;
        for (const auto& stage : session.run(request, {.repeats = passes, .timeoutSeconds = 120}, &table).stages) {
            if (!stage.fromTable)
                throw Error("the table has no row for " + stage.launch.key + "; make one with bench_library");
            total += stage.ms;
        }
        ours.push_back(total);

        std::vector<double> times;
        for (unsigned pass = 0; pass < passes; ++pass) {
            const Stopwatch watch;
            operation.inOpenCv(src, outputs);
            cv::ocl::finish();
            times.push_back(watch.seconds() * 1000);
        }
        theirs.push_back(median(times));
    }
    std::cout << formatText("| {} | {}x{} | {} | {} | {:.1f}x |\n", operation.id, width, height,
                            formatMilliseconds(median(ours)), formatMilliseconds(median(theirs)),
                            median(theirs) / median(ours))
              << std::flush;
}

} // namespace

int main(int argc, char** argv)
{
    try {
        if (argc != 2)
            throw Error("bench_opencv TABLE");
        const Table table = readTable(argv[1]);
        // OpenCV leaves a CPU's OpenCL unused unless told, and else falls back to the host without a word.
        ::setenv("OPENCV_OPENCL_DEVICE", ":CPU:", 0);
        ::setenv("OPENCV_OPENCL_RAISE_ERROR", "1", 0);
        if (!cv::ocl::useOpenCL())
            throw Error("OpenCV finds no OpenCL device; set OPENCV_OPENCL_DEVICE");
        RunObserver quiet;
        Session session({.device = cv::ocl::Device::getDefault().name()}, quiet);

        std::cout << session.device().name << ", OpenCV " CV_VERSION "\n\n"
                  << "| Kernel | Size | NDTune, tuned | OpenCV | OpenCV's time over ours |\n|---|---|---|---|---|\n";
        for (const Operation& operation : operations()) {
            compare(session, table, operation, 1920, 1080);
            compare(session, table, operation, 3840, 2160);
        }
        return 0;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
