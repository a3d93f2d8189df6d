// Turns a picture grey and filters it with OpenCV's transparent API, and prints a checksum of the result.

#include <opencv2/core/ocl.hpp>
#include <opencv2/imgproc.hpp>

#include <cstdio>

int main()
{
    cv::Mat picture(96, 128, CV_8UC3);
    cv::RNG(1).fill(picture, cv::RNG::UNIFORM, 0, 256);
    cv::UMat grey;
    cv::UMat filtered;
    cv::cvtColor(picture.getUMat(cv::ACCESS_READ), grey, cv::COLOR_BGR2GRAY);
    // Above 21 taps, OpenCV filters rows and columns with separate kernels.
    const cv::Mat taps = cv::getGaussianKernel(23, 3, CV_32F);
    cv::sepFilter2D(grey, filtered, CV_32F, taps, taps);

    const cv::Mat result = filtered.getMat(cv::ACCESS_READ);
    unsigned checksum = 0;
    for (const uchar* byte = result.datastart; byte != result.dataend; ++byte)
        checksum = checksum * 31 + *byte;
    std::printf("opencl %d checksum %08x\n", cv::ocl::useOpenCL(), checksum);
}
