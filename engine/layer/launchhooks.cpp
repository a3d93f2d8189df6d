// The launch itself: counted, timed, copied, and given the table's size.

#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/layer/copying.h"
#include "engine/layer/hooks.h"
#include "engine/layer/overlap.h"
#include "engine/layer/rewrittenlaunch.h"
#include "engine/opencl/eventtimes.h"

namespace ndtune::layer {

namespace {

/// Past this many launches in flight, repeated ones go untimed, so that memory stays bounded.
constexpr std::size_t maxTimedInFlight = 4096;
constexpr std::uint64_t alwaysTimed = 16;

struct Call {
    cl_command_queue queue;
    cl_kernel kernel;
    cl_uint dimensions;
    const std::size_t* offset;
    const std::size_t* global;
    const std::size_t* local;
    cl_uint waitCount;
    const cl_event* waits;
    cl_event* event;
    bool isTask = false;

    cl_int make() const
    {
        return isTask ? next.clEnqueueTask(queue, kernel, waitCount, waits, event)
                      : next.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, waitCount, waits,
                                                    event);
    }

    /// Nothing for a malformed or empty call, which goes to the driver unchanged.
    std::optional<Geometry> geometry() const
    {
        if (dimensions < 1 || dimensions > 3 || global == nullptr || (waitCount == 0) != (waits == nullptr))
            return std::nullopt;
        Geometry geometry{.dimensions = dimensions, .lws = local != nullptr ? Size3{1, 1, 1} : driverChoice};
        for (cl_uint axis = 0; axis < dimensions; ++axis) {
            if (global[axis] == 0 || (local != nullptr && local[axis] == 0))
                return std::nullopt;
            geometry.gws[axis] = global[axis];
            geometry.offset[axis] = offset != nullptr ? offset[axis] : 0;
            if (local != nullptr)
                geometry.lws[axis] = local[axis];
        }
        return geometry;
    }
};

/// After the driver has refused a launch with the row, makes the call as the program made it.
cl_int launchWithoutRow(const Call& original, Site& site, cl_int refusal)
{
    const cl_int status = original.make();
    // Where that fails too, the row was not to blame.
    if (status == CL_SUCCESS && !site.rowRefused.exchange(true)) {
        withLayer([&](Layer& layer) {
            layer.log().noteRefused(site.entry, formatText("the driver would not launch it (error {})", refusal));
        });
    }
    return status;
}

/// Launches the row's rewritten kernel where its terms hold, and otherwise makes the call as the program made it.
cl_int launchWithRewrite(const Call& original, cl_device_id device, const LaunchPlan& plan, const Kernel& kernel,
                         const Geometry& geometry)
{
    Site& site = *plan.site;
    std::optional<cl_int> status;
    withLayer([&](Layer& layer) {
        try {
            if (!original.isTask)
                status = launchRewritten(
                    layer, plan, kernel, geometry,
                    {original.queue, original.kernel, device, {original.waits, original.waitCount}, original.event});
        } catch (const Error& error) {
            site.rowRefused = true;
            layer.log().noteRefused(site.entry, error.what());
        }
    });
    if (status != CL_SUCCESS)
        return status ? launchWithoutRow(original, site, *status) : original.make();
    site.entry.tally->changed.fetch_add(1, std::memory_order_relaxed);
    return CL_SUCCESS;
}

/// Makes the call with the row's size, and where the driver refuses that, as the program made it.
cl_int launchWithRow(const Call& original, const LaunchPlan& plan, const Kernel& kernel, const Geometry& geometry)
{
    Site& site = *plan.site;
    const Size3& lws = plan.lws;
    const std::array local{static_cast<std::size_t>(lws[0]), static_cast<std::size_t>(lws[1]),
                           static_cast<std::size_t>(lws[2])};
    Call changed = original;
    changed.local = lws == driverChoice ? nullptr : local.data();
    const auto setModifier = [&](cl_int modifier) {
        return next.clSetKernelExecInfo(original.kernel, CL_KERNEL_EXEC_INFO_WORKGROUP_BATCH_SIZE_MODIFIER_ARM,
                                        sizeof(modifier), &modifier) == CL_SUCCESS;
    };
    const bool modified = site.row.wbsm != 0 && !kernel.hasOwnScheduling && setModifier(site.row.wbsm);
    if (!modified && lws == geometry.lws)
        return original.make();
    const cl_int refusal = changed.make();
    // It would stay on the kernel, whose next launch may have another row or none.
    if (modified)
        setModifier(0);
    if (refusal == CL_SUCCESS) {
        site.entry.tally->changed.fetch_add(1, std::memory_order_relaxed);
        return refusal;
    }
    return launchWithoutRow(original, site, refusal);
}

void time(Layer& layer, cl_event launch, Site& site, Tally* tally, std::uint64_t occurrence)
{
    if (layer.timings.size() >= maxTimedInFlight && tally->launches > alwaysTimed)
        return;
    next.clRetainEvent(launch);
    layer.timings.add(launch, [&site, tally, occurrence](cl_event event, bool succeeded) {
        const auto read = [&](cl_profiling_info name, cl_ulong& stamp) {
            return next.clGetEventProfilingInfo(event, name, sizeof(stamp), &stamp, nullptr) == CL_SUCCESS;
        };
        cl_ulong start = 0;
        cl_ulong end = 0;
        if (succeeded && read(CL_PROFILING_COMMAND_START, start) && read(CL_PROFILING_COMMAND_END, end) &&
            arePossibleStamps(start, end)) {
            tally->deviceNs += end - start;
            ++tally->timed;
            if (site.notes)
                site.notes->addDuration(occurrence, end - start);
        }
    });
}

/// Takes over the launch's event, and gives the program that one or its stand-in.
void handOver(cl_event launch, cl_event standIn, cl_event* wanted)
{
    if (wanted == nullptr) {
        next.clReleaseEvent(launch);
        if (standIn != nullptr)
            next.clReleaseEvent(standIn);
        return;
    }
    *wanted = standIn != nullptr ? standIn : launch;
    if (standIn != nullptr)
        withLayer([&](Layer& layer) { layer.standIns.add(standIn, launch); });
}

cl_int enqueue(const Call& original)
{
    const std::optional<Geometry> geometry = original.geometry();
    std::shared_ptr<Kernel> kernel;
    cl_device_id device = nullptr;
    LaunchPlan plan;
    Tally* tally = nullptr;
    std::uint64_t occurrence = 0;
    bool timed = false;
    std::optional<Copying> copying;
    std::vector<cl_event> waits;
    withLayer([&](Layer& layer) {
        kernel = layer.kernels.find(original.kernel);
        device = queryValue<cl_device_id>(next.clGetCommandQueueInfo, original.queue, CL_QUEUE_DEVICE);
        if (!geometry || !kernel || device == nullptr)
            return;
        plan = layer.sites().planOf(original.kernel, *kernel, device, *geometry);
        if (plan.site == nullptr)
            return;
        Site& site = *plan.site;
        const bool isRepeat = layer.settings().listsEachLaunch && site.entry.tally->launches != 0;
        tally = (isRepeat ? layer.log().addRepeat(site.entry) : site.entry).tally;
        // Counted first: a kernel that takes the process down was launched all the same.
        occurrence = tally->launches.fetch_add(1, std::memory_order_relaxed);
        timed = layer.settings().times();
        if (!timed)
            return;
        collectAtExit();
        collectEnded(layer, 1);
        if (site.notes)
            site.notes->addArguments(argumentsOf(*kernel));
        for (CopyRequest& request : site.copyRequests) {
            if (!copying && request.claim(occurrence))
                waits = copying.emplace(layer, site, request, occurrence)
                            .begin(original.queue, original.kernel, *kernel, *geometry,
                                   {original.waits, original.waitCount});
        }
    });
    if (tally == nullptr)
        return original.make();

    Call call = original;
    cl_event launch = nullptr;
    if (timed)
        call.event = &launch;
    if (!waits.empty()) {
        call.waitCount = static_cast<cl_uint>(waits.size());
        call.waits = waits.data();
    }
    const bool hasRow = plan.site->row.use == RowUse::Applied && !plan.site->rowRefused;
    const cl_int status = !hasRow                       ? call.make()
                          : plan.site->row.row->rewrite ? launchWithRewrite(call, device, plan, *kernel, *geometry)
                                                        : launchWithRow(call, plan, *kernel, *geometry);
    if (status != CL_SUCCESS) {
        --tally->launches;
        launch = nullptr;
    }
    if (!timed)
        return status;

    cl_event standIn = nullptr;
    withLayer([&](Layer& layer) {
        if (copying)
            standIn = copying->end(launch);
        if (launch != nullptr)
            time(layer, launch, *plan.site, tally, occurrence);
    });
    if (launch != nullptr)
        handOver(launch, standIn, original.event);
    return status;
}

} // namespace

void hookLaunches(cl_icd_dispatch& table)
{
    table.clEnqueueNDRangeKernel = [](auto... arguments) { return enqueue({arguments...}); };
    table.clEnqueueTask = [](cl_command_queue queue, cl_kernel kernel, cl_uint count, const cl_event* waits,
                             cl_event* event) {
        const std::size_t one = 1;
        return enqueue({queue, kernel, 1, nullptr, &one, &one, count, waits, event, true});
    };
}

} // namespace ndtune::layer
