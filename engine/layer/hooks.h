#pragma once

#include "engine/layer/layer.h"

namespace ndtune::layer {

using Dispatch = cl_icd_dispatch;

/// Null only where there is no memory for it.
Layer* currentLayer();

/// Does some of the layer's work. Whatever goes wrong in it, the program's own call goes on. It can be entered again: a
/// driver may run the program's callbacks inside the layer's calls, and what they do must be followed like the rest.
template <typename Work>
void withLayer(Work&& work) noexcept
{
    try {
        if (Layer* layer = currentLayer())
            work(*layer);
    } catch (const std::exception&) {
        // A launch that goes unrecorded is better than a program that fails.
    }
}

/// Hooks a call, so that `After(layer, result)` follows it.
template <auto Call, auto After>
void follow(cl_icd_dispatch& table)
{
    table.*Call = [](auto... arguments) {
        const auto result = (next.*Call)(arguments...);
        withLayer([&](Layer& layer) { After(layer, result); });
        return result;
    };
}

/// Hooks a pair of calls, so that one of the layer's maps holds an object for as long as the program does.
template <auto Retain, auto Release, auto Map>
void countHolds(cl_icd_dispatch& table)
{
    table.*Retain = [](auto handle) {
        withLayer([&](Layer& layer) { (layer.*Map).retain(handle); });
        return (next.*Retain)(handle);
    };
    table.*Release = [](auto handle) {
        withLayer([&](Layer& layer) { (layer.*Map).release(handle); });
        return (next.*Release)(handle);
    };
}

/// Stores the copies and times of ended launches, until `patience` of each have been passed that still run. It does
/// nothing in a call that comes back while this thread is collecting.
void collectEnded(Layer& layer, std::size_t patience);

/// Answers a clGet...Info call with these bytes.
cl_int answer(const void* value, std::size_t size, std::size_t room, void* destination, std::size_t* sizeOut);

/// Has the copies and times of ended launches collected when the program exits.
void collectAtExit();

// Each is installed only where it is needed, so that applying a table touches few calls.
void hookPrograms(cl_icd_dispatch& table);
void hookLaunches(cl_icd_dispatch& table);
void hookQueues(cl_icd_dispatch& table);
void hookEvents(cl_icd_dispatch& table);
void hookArguments(cl_icd_dispatch& table);

} // namespace ndtune::layer
