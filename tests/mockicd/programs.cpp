#include "tests/mockicd/objects.h"

#include <algorithm>
#include <csignal>
#include <sstream>

#include <unistd.h>

namespace mock {

namespace {

cl_kernel createKernel(cl_program program, const char* name, cl_int* status)
{
    const std::string& source = object(program).text;
    const auto open = source.find('(', source.find(std::string(" ") + name + "("));
    Object kernel{.text = name};
    std::istringstream list(source.substr(open + 1, source.find(')', open) - open - 1));
    for (std::string argument; std::getline(list, argument, ',');)
        kernel.arguments.push_back(argument);
    return make<cl_kernel>(status, kernel);
}

cl_int argumentInfo(cl_kernel kernel, cl_uint index, cl_uint name, std::size_t room, void* target, std::size_t* needed)
{
    const Answer answer{room, target, needed};
    std::string declaration = object(kernel).arguments.at(index);
    const bool pointer = declaration.find('*') != std::string::npos;
    std::replace(declaration.begin(), declaration.end(), '*', ' ');
    std::vector<std::string> words;
    std::istringstream stream(declaration);
    for (std::string word; stream >> word;) {
        if (word != "restrict")
            words.push_back(word);
    }
    const auto has = [&](const char* word) { return std::count(words.begin(), words.end(), word) > 0; };
    switch (name) {
    case CL_KERNEL_ARG_NAME:
        return answer.text(words.back());
    case CL_KERNEL_ARG_TYPE_NAME:
        return answer.text(words.at(words.size() - 2));
    case CL_KERNEL_ARG_TYPE_QUALIFIER:
        return answer.value<cl_bitfield>(has("const") ? CL_KERNEL_ARG_TYPE_CONST : 0);
    case CL_KERNEL_ARG_ACCESS_QUALIFIER:
        return answer.value<cl_uint>(has("read_only") ? CL_KERNEL_ARG_ACCESS_READ_ONLY : CL_KERNEL_ARG_ACCESS_NONE);
    default:
        return answer.value<cl_uint>(has("local")      ? CL_KERNEL_ARG_ADDRESS_LOCAL
                                     : has("constant") ? CL_KERNEL_ARG_ADDRESS_CONSTANT
                                     : pointer         ? CL_KERNEL_ARG_ADDRESS_GLOBAL
                                                       : CL_KERNEL_ARG_ADDRESS_PRIVATE);
    }
}

/// After a launch with groups of MOCK_FAULT_ITEMS the context is dead, as after a GPU's memory fault.
bool faulted = false;

/// Groups of 64 with a modifier of 1 are fastest. Those of MOCK_BACKWARDS_ITEMS end before they start, those of
/// MOCK_KILL_ITEMS kill the process, and those above MOCK_REFUSED_ABOVE are refused.
cl_int enqueueKernel(cl_command_queue, cl_kernel kernel, cl_uint dimensions, const std::size_t*, const std::size_t* gws,
                     const std::size_t* lws, cl_uint, const cl_event*, cl_event* event)
{
    std::int64_t items = 1;
    std::ostringstream sizes;
    for (cl_uint axis = 0; axis < dimensions; ++axis) {
        items *= lws != nullptr ? static_cast<std::int64_t>(lws[axis]) : 1;
        sizes << ' ' << gws[axis] << '/' << (lws != nullptr ? lws[axis] : 0);
    }
    faulted = faulted || (event != nullptr && static_cast<std::size_t>(items) == setting("MOCK_FAULT_ITEMS", 0));
    record("launch ", object(kernel).text, sizes.str(), " wbsm ", object(kernel).number);
    if (event == nullptr)
        return CL_SUCCESS;
    if (static_cast<std::size_t>(items) == setting("MOCK_KILL_ITEMS", 0))
        std::raise(SIGKILL);
    if (static_cast<std::size_t>(items) > setting("MOCK_REFUSED_ABOVE", SIZE_MAX))
        return CL_OUT_OF_RESOURCES;
    const std::int64_t ns = 100'000 + 3000 * std::abs(items - 64) + 30'000 * std::abs(object(kernel).number - 1);
    *event = make<cl_event>(
        nullptr, {.number = static_cast<std::size_t>(items) == setting("MOCK_BACKWARDS_ITEMS", 0) ? -ns : ns});
    return CL_SUCCESS;
}

} // namespace

void addPrograms(cl_icd_dispatch& table)
{
    table.clCreateProgramWithSource = [](cl_context, cl_uint, const char** texts, const std::size_t*, cl_int* status) {
        return make<cl_program>(status, {.text = texts[0]});
    };
    table.clBuildProgram = [](cl_program program, cl_uint, const cl_device_id*, const char* options, auto, void*) {
        record("build ", options);
        const char* hangsOn = std::getenv("MOCK_HANG_OPTION");
        while (hangsOn != nullptr && std::strstr(options, hangsOn) != nullptr)
            ::pause();
        return isOld() && object(program).text.find("long") != std::string::npos ? CL_BUILD_PROGRAM_FAILURE
                                                                                 : CL_SUCCESS;
    };
    table.clGetProgramInfo = [](cl_program, cl_uint, std::size_t room, void* target, std::size_t* needed) {
        return Answer{room, target, needed}.value(&platformAndDevice());
    };
    table.clGetProgramBuildInfo = [](cl_program, cl_device_id, cl_uint, std::size_t room, void* target,
                                     std::size_t* needed) { return Answer{room, target, needed}.text(""); };
    table.clCreateKernel = createKernel;
    table.clGetKernelArgInfo = argumentInfo;
    table.clGetKernelInfo = [](cl_kernel kernel, cl_uint name, std::size_t room, void* target, std::size_t* needed) {
        if (name == CL_KERNEL_PROGRAM)
            return Answer{room, target, needed}.value(&platformAndDevice());
        return Answer{room, target, needed}.value(static_cast<cl_uint>(object(kernel).arguments.size()));
    };
    table.clGetKernelWorkGroupInfo = [](cl_kernel, cl_device_id, cl_uint name, std::size_t room, void* target,
                                        std::size_t* needed) {
        const std::size_t limit = std::min<std::size_t>(setting("MOCK_GROUP_LIMIT", 256), 256);
        return name == CL_KERNEL_WORK_GROUP_SIZE ? Answer{room, target, needed}.value(limit) : CL_INVALID_VALUE;
    };
    table.clSetKernelExecInfo = [](cl_kernel kernel, cl_uint name, std::size_t size, const void* value) {
        if (name != 0x41E6 || size != sizeof(cl_int))
            return CL_INVALID_VALUE;
        object(kernel).number = *static_cast<const cl_int*>(value);
        return CL_SUCCESS;
    };
    table.clFinish = [](cl_command_queue) { return faulted ? CL_OUT_OF_RESOURCES : CL_SUCCESS; };
    succeed(table.clSetKernelArg);
    table.clEnqueueNDRangeKernel = enqueueKernel;
    count(table.clRetainProgram, table.clReleaseProgram);
    count(table.clRetainKernel, table.clReleaseKernel);
}

} // namespace mock
