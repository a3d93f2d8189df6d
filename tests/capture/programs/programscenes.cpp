#include "tests/capture/programs/scenes.h"

#include <cstdio>
#include <fstream>
#include <iterator>

namespace scenes {

namespace {

cl_program loadOrBuild(const Device& device, const Words& words, bool replacesFile)
{
    std::ifstream file(words.at(0), std::ios::binary);
    std::vector<unsigned char> binary(std::istreambuf_iterator<char>(file), {});
    std::size_t size = binary.size();
    cl_program program = nullptr;
    if (file) {
        const unsigned char* bytes = binary.data();
        program = clCreateProgramWithBinary(device.context, 1, &device.id, &size, &bytes, nullptr, nullptr);
    }
    if (program != nullptr) {
        check(clBuildProgram(program, 0, nullptr, words.size() > 1 ? words[1].c_str() : nullptr, nullptr, nullptr));
    } else {
        program = device.build(scaleSource, "-DCACHED");
        if (file && !replacesFile)
            return program;
        check(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof(size), &size, nullptr));
        std::string content(size, '\0');
        char* bytes = content.data();
        check(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof(bytes), &bytes, nullptr));
        std::ofstream(words[0], std::ios::binary) << content;
    }
    return program;
}

} // namespace

/// Loads the binary in the file, or failing that builds from source and saves it there. A second word is the binary's
/// options.
void cachedBinary(const Words& words)
{
    const Device device;
    device.scaleOnce(loadOrBuild(device, words, true));
}

/// The same, but it keeps a file that the driver refuses, and chooses its own local size.
void keptBinary(const Words& words)
{
    const Device device;
    device.scaleOnce(loadOrBuild(device, words, false), {16});
}

/// One kernel name and size from six programs. The word is a folder for a header. Needs the spy layer, for IL.
void manyPrograms(const Words& words)
{
    const Device device;
    const std::string adding = "kernel void scale(global int* data, int by) { data[get_global_id(0)] += by + MORE; }";
    device.scaleOnce(device.build(scaleSource));
    device.scaleOnce(device.build(adding, "-DMORE=1"));
    device.scaleOnce(device.build(adding, "-DMORE=2"));

    std::ofstream(words.at(0) + "/more.h") << "#define MORE 3\n";
    device.scaleOnce(device.build("#include \"more.h\"\n" + adding, ("-I " + words[0]).c_str()));

    const char* text = adding.c_str();
    const cl_program object = clCreateProgramWithSource(device.context, 1, &text, nullptr, nullptr);
    check(clCompileProgram(object, 0, nullptr, "-DMORE=4", 0, nullptr, nullptr, nullptr, nullptr));
    device.scaleOnce(clLinkProgram(device.context, 1, &device.id, "", 1, &object, nullptr, nullptr, nullptr));

    const cl_program il = clCreateProgramWithIL(device.context, text, adding.size(), nullptr);
    check(clBuildProgram(il, 0, nullptr, "-DMORE=5", nullptr, nullptr));
    device.scaleOnce(il);
}

/// The second build is refused, since the program has a kernel by then.
void rebuilt(const Words&)
{
    const Device device;
    const cl_program program = device.build(
        "kernel void scale(global int* data, int by) { data[get_global_id(0)] += by + MORE; }", "-DMORE=1");
    check(clCreateKernel(program, "scale", nullptr) != nullptr ? CL_SUCCESS : CL_INVALID_KERNEL);
    std::printf("%d\n", clBuildProgram(program, 0, nullptr, "-DMORE=2", nullptr, nullptr));
    device.scaleOnce(program);
}

/// The words are lines to put before the source, the options, and a global size for groups of 16.
void builtWith(const Words& words)
{
    const Device device;
    const cl_kernel kernel = device.kernel(words.at(0) + "\n" + scaleSource, "scale", words.at(1).c_str());
    const cl_mem data = device.buffer();
    setArguments(kernel, data, 3);
    device.launch(kernel, {std::stoul(words.at(2))}, {16});
    device.print(data);
}

} // namespace scenes
