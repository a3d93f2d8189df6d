#pragma once

#include "engine/layer/layer.h"

namespace ndtune::layer {

/// Marks this thread as doing the layer's own work, so that calls which come back into the layer pass straight through.
class Visit {
public:
    Visit();
    Visit(const Visit&) = delete;
    Visit& operator=(const Visit&) = delete;
    ~Visit();

    /// Null for a call that came back.
    Layer* layer() const { return m_layer; }

private:
    Layer* m_layer = nullptr;
};

/// Does some of the layer's work. Whatever goes wrong in it, the program's own call goes on.
template <typename Work>
void withLayer(Work&& work) noexcept
{
    try {
        if (const Visit visit; visit.layer() != nullptr)
            work(*visit.layer());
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

/// Has the copies and times of ended launches collected when the program exits.
void collectAtExit();

// Each is installed only where it is needed, so that applying a table touches few calls.
void hookPrograms(cl_icd_dispatch& table);
void hookLaunches(cl_icd_dispatch& table);
void hookQueues(cl_icd_dispatch& table);
void hookArguments(cl_icd_dispatch& table);

} // namespace ndtune::layer
