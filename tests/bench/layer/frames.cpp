// bench_layer_frames [FRAMES [WIDTH HEIGHT]]: prepares camera frames with OpenCV, which leaves the local size of each
// of these steps to the driver. It prints a checksum of the last frame.

#include <opencv2/core/ocl.hpp>
#include <opencv2/imgproc.hpp>

#include <cstdio>
#include <string>

int main(int argc, char** argv)
{
    const int frames = argc > 1 ? std::stoi(argv[1]) : 300;
    const cv::Size size = argc > 3 ? cv::Size(std::stoi(argv[2]), std::stoi(argv[3])) : cv::Size(3840, 2160);
    if (!cv::ocl::useOpenCL()) {
        std::fputs("OpenCV has no OpenCL device; for a CPU, set OPENCV_OPENCL_DEVICE=:CPU:\n", stderr);
        return 1;
    }
    cv::Mat camera(size.height * 3 / 2, size.width, CV_8UC1);
    cv::RNG(1).fill(camera, cv::RNG::UNIFORM, 0, 256);
    const cv::Mat turn = cv::getRotationMatrix2D(cv::Point2f(size / 2), 30, 1);
    cv::UMat nv12, colour, level, small, grey, mask;
    camera.copyTo(nv12);
    for (int frame = 0; frame < frames; ++frame) {
        cv::cvtColor(nv12, colour, cv::COLOR_YUV2BGRA_NV12);
        cv::warpAffine(colour, level, turn, size);
        cv::resize(level, small, size / 3 * 2);
        cv::cvtColor(small, grey, cv::COLOR_BGRA2GRAY);
        cv::threshold(grey, mask, 100, 255, cv::THRESH_TOZERO);
        cv::ocl::finish();
    }

    const cv::Mat result = mask.getMat(cv::ACCESS_READ);
    unsigned checksum = 0;
    for (const uchar* byte = result.datastart; byte != result.dataend; ++byte)
        checksum = checksum * 31 + *byte;
    std::printf("checksum %08x\n", checksum);
}
