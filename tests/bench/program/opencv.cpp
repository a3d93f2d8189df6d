// bench_program_opencv WIDTH HEIGHT FRAMES: a dozen OpenCV calls on frames that stay on the device. It prints a
// checksum.

#include <opencv2/core/ocl.hpp>
#include <opencv2/imgproc.hpp>

#include <cstdio>
#include <string>

int main(int argc, char** argv)
{
    if (argc != 4 || !cv::ocl::useOpenCL())
        return 2;
    // By default OpenCV reuses the filters' temporary buffers only on Intel's devices.
    cv::ocl::getOpenCLAllocator()->getBufferPoolController()->setMaxReservedSize(std::size_t{16} << 30);
    cv::Mat photo(std::stoi(argv[2]), std::stoi(argv[1]), CV_8UC3);
    cv::RNG(1).fill(photo, cv::RNG::UNIFORM, 0, 256);
    cv::UMat input, gray, padded, smooth, real, dx, dy, strength, bytes, mask, grown, blend, flipped, half;
    photo.copyTo(input);
    for (int frame = std::stoi(argv[3]); frame > 0; --frame) {
        cv::cvtColor(input, gray, cv::COLOR_BGR2GRAY);
        cv::copyMakeBorder(gray, padded, 8, 8, 8, 8, cv::BORDER_REFLECT);
        // Without BORDER_ISOLATED, it maps the frame to the host to ask whether that is part of a larger one.
        cv::GaussianBlur(padded, smooth, {5, 5}, 1.2, 0, cv::BORDER_DEFAULT | cv::BORDER_ISOLATED);
        smooth.convertTo(real, CV_32F);
        cv::Sobel(real, dx, CV_32F, 1, 0);
        cv::Sobel(real, dy, CV_32F, 0, 1);
        cv::magnitude(dx, dy, strength);
        strength.convertTo(bytes, CV_8U);
        cv::threshold(bytes, mask, 100, 255, cv::THRESH_BINARY);
        cv::dilate(mask, grown, cv::Mat());
        cv::addWeighted(smooth, 0.7, grown, 0.3, 0, blend);
        cv::flip(blend, flipped, 1);
        cv::resize(flipped, half, {}, 0.6, 0.6);
        cv::ocl::finish();
    }
    const cv::Mat result = half.getMat(cv::ACCESS_READ).clone();
    unsigned sum = 0;
    for (const uchar* pixel = result.datastart; pixel != result.dataend; ++pixel)
        sum = sum * 31 + *pixel;
    std::printf("%08x\n", sum);
}
