#pragma once

#include <CL/cl.h>

#include <string>
#include <vector>

namespace scenes {

using Words = std::vector<std::string>;
using Sizes = std::vector<std::size_t>;

inline constexpr std::size_t length = 256;
inline constexpr const char* scaleSource =
    "kernel void scale(global int* data, int by) { data[get_global_id(0)] = data[get_global_id(0)] * by + 1; }";

/// Ends the program where the call failed.
void check(cl_int status);

/// A context on the first device, with an in-order queue without profiling.
struct Device {
    Device();

    cl_program build(const std::string& source, const char* options = "") const;
    cl_kernel kernel(const std::string& source, const char* name, const char* options = "") const;
    /// Of ints that count up from `first`.
    cl_mem buffer(int first = 0, std::size_t count = length, cl_mem_flags flags = 0) const;
    void launch(cl_kernel kernel, const Sizes& global, const Sizes& local = {}, const Sizes& offset = {}) const;
    /// Prints a checksum of the content.
    void print(cl_mem buffer) const;
    /// Launches a kernel like scale once on a new buffer, and prints that.
    void scaleOnce(cl_program program, const Sizes& local = {}) const;

    cl_device_id id = nullptr;
    cl_context context = nullptr;
    cl_command_queue queue = nullptr;
};

template <typename... Values>
void setArguments(cl_kernel kernel, const Values&... values)
{
    cl_uint index = 0;
    (check(clSetKernelArg(kernel, index++, sizeof(values), &values)), ...);
}

void everyArgument(const Words&);
void images(const Words&);
void unreplayable(const Words&);
void cachedBinary(const Words& words);
void keptBinary(const Words& words);
void manyPrograms(const Words& words);
void threads(const Words&);
void userEvents(const Words&);
void queries(const Words&);
void callback(const Words&);
void cancelled(const Words&);
void extensionQueue(const Words&);
void released(const Words&);
void rebuilt(const Words&);
void builtWith(const Words& words);
void tinyGroups(const Words& words);
void manySizes(const Words& words);
void loopBounds(const Words&);
void blackFirstFrame(const Words& words);
void decorated(const Words& words);

} // namespace scenes
