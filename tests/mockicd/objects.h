#pragma once

#include <CL/cl_icd.h>

#include <cstdlib>
#include <cstring>
#include <fstream>
#include <string>
#include <tuple>
#include <vector>

/// What the parts of the mock driver share.
namespace mock {

const cl_icd_dispatch* dispatchTable();
void addPrograms(cl_icd_dispatch& table);
void addMemory(cl_icd_dispatch& table);

/// Any kind of object. The loader needs the table first.
struct Object {
    const cl_icd_dispatch* dispatch = dispatchTable();
    int references = 1;
    std::string text; ///< a program's source or a kernel's name
    std::vector<std::string> arguments;
    std::int64_t number = 0; ///< a kernel's modifier or an event's nanoseconds
};

template <typename Handle>
Object& object(Handle handle)
{
    return *reinterpret_cast<Object*>(handle);
}

template <typename Handle>
Handle make(cl_int* status, Object made = {})
{
    if (status != nullptr)
        *status = CL_SUCCESS;
    return reinterpret_cast<Handle>(new Object(std::move(made)));
}

inline Object& platformAndDevice()
{
    static Object one;
    return one;
}

inline std::size_t setting(const char* name, std::size_t fallback)
{
    const char* text = std::getenv(name);
    return text != nullptr ? std::strtoull(text, nullptr, 0) : fallback;
}

/// An OpenCL 1.2 driver of the embedded profile: it has no later entries, no extensions and no 64-bit integers.
inline bool isOld()
{
    return setting("MOCK_OLD", 0) != 0;
}

template <typename... Parts>
void record(const Parts&... parts)
{
    if (const char* path = std::getenv("MOCK_LOG")) {
        std::ofstream log(path, std::ios::app);
        (log << ... << parts) << '\n';
    }
}

struct Answer {
    std::size_t room;
    void* target;
    std::size_t* needed;

    cl_int bytes(const void* source, std::size_t size) const
    {
        if (needed != nullptr)
            *needed = size;
        if (target != nullptr && room < size)
            return CL_INVALID_VALUE;
        if (target != nullptr)
            std::memcpy(target, source, size);
        return CL_SUCCESS;
    }
    cl_int text(const std::string& value) const { return bytes(value.c_str(), value.size() + 1); }
    template <typename Type>
    cl_int value(const Type& given) const
    {
        return bytes(&given, sizeof(Type));
    }
};

/// Sets an entry to a function that does nothing but succeed, and gives the event that its last argument asks for.
template <typename... Arguments>
void succeed(cl_int (*&entry)(Arguments...))
{
    entry = [](Arguments... arguments) {
        const auto give = []<typename Type>([[maybe_unused]] Type argument) {
            if constexpr (std::is_same_v<Type, cl_event*>) {
                if (argument != nullptr)
                    *argument = make<cl_event>(nullptr, {.number = 1000});
            }
        };
        (give(arguments), ...);
        return cl_int{CL_SUCCESS};
    };
}

/// Sets an entry to a function that makes a plain object. Its last argument is the status.
template <typename Handle, typename... Arguments>
void create(Handle (*&entry)(Arguments...))
{
    entry = [](Arguments... arguments) {
        return make<Handle>(std::get<sizeof...(Arguments) - 1>(std::tuple(arguments...)));
    };
}

template <typename Handle>
void count(cl_int (*&retain)(Handle), cl_int (*&release)(Handle))
{
    retain = [](Handle handle) { return ++object(handle).references > 0 ? CL_SUCCESS : CL_INVALID_VALUE; };
    release = [](Handle handle) {
        if (--object(handle).references == 0)
            delete &object(handle);
        return cl_int{CL_SUCCESS};
    };
}

} // namespace mock
