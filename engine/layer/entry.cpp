// The layer's two exported functions, and its life in a process. The loader's calls carry no context, so this is the
// one place with global state.

#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/capture/summary.h"
#include "engine/layer/buildreuse.h"
#include "engine/layer/hooks.h"

#include <CL/cl_layer.h>

#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <thread>
#include <utility>

#include <dlfcn.h>
#include <pthread.h>

namespace ndtune::layer {

cl_icd_dispatch next;

namespace {

constexpr cl_uint entryCount = sizeof(cl_icd_dispatch) / sizeof(void*);
/// The layer's own calls end with those of OpenCL 1.2.
constexpr cl_uint neededCount = offsetof(cl_icd_dispatch, clGetExtensionFunctionAddressForPlatform) / sizeof(void*) + 1;

cl_icd_dispatch hooked;
const LayerSettings* settings = nullptr;
std::atomic<Layer*> current = nullptr;
std::atomic<bool> starting = false;
thread_local bool collecting = false;

Layer* start()
{
    while (starting.exchange(true))
        std::this_thread::yield();
    try {
        if (current == nullptr)
            current = new Layer(*settings);
    } catch (const std::exception&) {
        // Out of memory: this call passes through, and the next tries again.
    }
    starting = false;
    return current;
}

/// A forked child must touch neither its parent's counters nor locks that other threads held. It starts afresh if it
/// calls OpenCL.
void forgetParent()
{
    current = nullptr;
    starting = false;
}

/// Without a capture folder no ndtune command reads the log, so the layer prints the summary itself.
void summarise()
{
    if (current == nullptr)
        return;
    withLayer([](Layer& layer) {
        if (layer.settings().table.empty() || !layer.settings().capture.folder.empty())
            return;
        const Capture capture = layer.log().unwritten();
        for (const std::string& warning : capture.warnings)
            report(warning);
        report(join(applySummary(capture, SIZE_MAX), "\n"));
    });
}

/// ocl-icd cuts OPENCL_LAYERS short after the first layer as it reads it, which would leave the program's children
/// without this one.
void stayInEnvironment()
{
    const char* named = std::getenv("OPENCL_LAYERS");
    Dl_info self{};
    if (named != nullptr && ::dladdr(&hooked, &self) != 0 &&
        std::strstr(named, std::filesystem::path(self.dli_fname).filename().c_str()) == nullptr)
        ::setenv("OPENCL_LAYERS", formatText("{}:{}", named, self.dli_fname).c_str(), 1);
}

void install()
{
    settings = new LayerSettings(layerSettingsFromEnvironment());
    if ((settings->table.empty() && settings->capture.folder.empty()) || start() == nullptr)
        return;
    const LayerSettings& inEffect = current.load()->settings();
    if (inEffect.table.empty() && inEffect.capture.folder.empty())
        return;
    stayInEnvironment();
    if (inEffect.reusesBuilds) {
        reuseBuilds(next);
        hooked = next;
    }
    hookPrograms(hooked);
    hookLaunches(hooked);
    if (inEffect.times()) {
        hookQueues(hooked);
        hookEvents(hooked);
    }
    if (current.load()->followsArguments())
        hookArguments(hooked);
    ::pthread_atfork(nullptr, nullptr, forgetParent);
    std::atexit(summarise);
}

} // namespace

cl_int answer(const void* value, std::size_t size, std::size_t room, void* destination, std::size_t* sizeOut)
{
    if (destination != nullptr && room < size)
        return CL_INVALID_VALUE;
    if (destination != nullptr && size != 0)
        std::memcpy(destination, value, size);
    if (sizeOut != nullptr)
        *sizeOut = size;
    return CL_SUCCESS;
}

Layer* currentLayer()
{
    Layer* layer = current.load(std::memory_order_acquire);
    return layer != nullptr ? layer : start();
}

void collectEnded(Layer& layer, std::size_t patience)
{
    if (std::exchange(collecting, true))
        return;
    const struct Reset {
        ~Reset() { collecting = false; }
    } reset;
    layer.copies.collect(patience);
    layer.timings.collect(patience);
}

void collectAtExit()
{
    // Asked for at a launch, so that it runs before whatever the driver has arranged for its own end.
    static std::atomic<bool> arranged = false;
    if (arranged.load(std::memory_order_relaxed) || arranged.exchange(true))
        return;
    std::atexit([] {
        if (current == nullptr)
            return;
        withLayer([](Layer& layer) {
            layer.copies.collectLate();
            layer.timings.collectAll();
        });
    });
}

} // namespace ndtune::layer

cl_int clGetLayerInfo(cl_layer_info name, size_t room, void* value, size_t* size)
{
    using ndtune::layer::answer;
    constexpr cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (name == CL_LAYER_API_VERSION)
        return answer(&version, sizeof(version), room, value, size);
    return name == CL_LAYER_NAME ? answer("NDTune", sizeof("NDTune"), room, value, size) : CL_INVALID_VALUE;
}

cl_int clInitLayer(cl_uint count, const cl_icd_dispatch* target, cl_uint* countOut, const cl_icd_dispatch** tableOut)
{
    using namespace ndtune::layer;
    // Named twice in OPENCL_LAYERS, it would be its own next layer.
    static std::atomic<bool> initialised = false;
    if (count < neededCount || target == nullptr || countOut == nullptr || tableOut == nullptr ||
        initialised.exchange(true))
        return CL_INVALID_VALUE;
    *countOut = std::min(count, entryCount);
    std::memcpy(&next, target, *countOut * sizeof(void*));
    hooked = next;
    *tableOut = &hooked;
    try {
        install();
    } catch (const std::exception& error) {
        report(ndtune::formatText("{}; the program runs as it is", error.what()));
    }
    return CL_SUCCESS;
}
