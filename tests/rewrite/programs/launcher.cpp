// rewrite_launcher SOURCE LAUNCHES: launches generated kernels, and prints a hash of what each wrote.
// A line of LAUNCHES has a kernel's name, the number of axes, the offset, global and local size on three axes each, and
// the int arguments that follow the kernel's own.

#include <CL/opencl.hpp>

#include <array>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <sstream>

namespace {

constexpr std::size_t inputLength = 512;
constexpr std::size_t outputLength = 4096;

cl::NDRange readRange(std::istream& line, unsigned dimensions)
{
    std::array<std::size_t, 3> size{};
    line >> size[0] >> size[1] >> size[2];
    return dimensions == 1   ? cl::NDRange(size[0])
           : dimensions == 2 ? cl::NDRange(size[0], size[1])
                             : cl::NDRange(size[0], size[1], size[2]);
}

void launch(const cl::Program& program, std::istringstream line)
{
    std::string name;
    unsigned dimensions = 0;
    line >> name >> dimensions;
    const cl::NDRange offset = readRange(line, dimensions);
    const cl::NDRange global = readRange(line, dimensions);
    const cl::NDRange local = readRange(line, dimensions);

    std::vector<cl_uint> values(outputLength);
    for (std::size_t index = 0; index < values.size(); ++index)
        values[index] = static_cast<cl_uint>(index * 2654435761U >> 7);
    const std::array buffers{
        cl::Buffer(values.begin(), values.begin() + inputLength, true), cl::Buffer(values.begin(), values.end(), false),
        cl::Buffer(values.begin(), values.end(), false), cl::Buffer(values.begin(), values.end(), false)};
    cl::Kernel kernel(program, name.c_str());
    cl_uint position = 0;
    for (const cl::Buffer& buffer : buffers)
        kernel.setArg(position++, buffer);
    kernel.setArg(position++, cl_int{3});
    kernel.setArg(position++, 0.5F);
    for (cl_int size = 0; line >> size;)
        kernel.setArg(position++, size);
    cl::CommandQueue::getDefault().enqueueNDRangeKernel(kernel, offset, global, local[0] != 0 ? local : cl::NullRange);

    std::uint64_t hash = 0;
    for (std::size_t index = 1; index < buffers.size(); ++index) {
        cl::copy(buffers[index], values.begin(), values.end());
        for (const cl_uint value : values)
            hash = (hash ^ value) * 1099511628211U;
    }
    std::cout << hash << std::endl;
}

} // namespace

int main(int argc, char** argv)
{
    try {
        std::ostringstream source;
        source << std::ifstream(argc == 3 ? argv[1] : "").rdbuf();
        const cl::Program program(source.str());
        program.build("-w");
        std::ifstream launches(argc == 3 ? argv[2] : "");
        for (std::string line; std::getline(launches, line);)
            launch(program, std::istringstream(line));
        // Oclgrind is gone by the time that the default queue would be released.
        std::_Exit(0);
    } catch (const cl::BuildError& error) {
        std::cerr << error.getBuildLog().at(0).second;
        return 1;
    } catch (const cl::Error& error) {
        std::cerr << error.what() << ": " << error.err() << '\n';
        return 1;
    }
}
