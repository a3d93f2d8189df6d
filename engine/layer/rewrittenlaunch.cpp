#include "engine/layer/rewrittenlaunch.h"

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/format.h"
#include "engine/base/hash.h"
#include "engine/layer/overlap.h"
#include "engine/layer/rewrittenprogram.h"
#include "engine/space/launchrules.h"

#include <algorithm>

namespace ndtune::layer {

namespace {

constexpr std::uint64_t maxIncludedBytes = 32 << 20;

bool hasContent(const std::string& path, const std::string& hash)
{
    try {
        return contentHash(readFile(path, maxIncludedBytes)) == hash;
    } catch (const Error&) {
        return false;
    }
}

/// Null where the arguments meet the terms. Otherwise the reason, with the argument in `culprit`.
const char* findBrokenTerm(const RewriteTerms& terms, const Kernel& kernel, std::size_t& culprit)
{
    const std::vector<Argument>& arguments = kernel.arguments;
    for (culprit = 0; culprit < arguments.size(); ++culprit) {
        if (arguments[culprit].size == 0 || arguments[culprit].object == ObjectKind::SharedVirtualMemory)
            return "is not set, or is shared virtual memory";
    }
    for (const auto& [index, bytes] : terms.constants) {
        if (culprit = index; index >= arguments.size() || arguments[index].bytes != bytes)
            return "has another value than the one that is compiled in";
    }
    for (const unsigned index : terms.memory) {
        if (culprit = index; index >= arguments.size() ||
                             (arguments[index].object == ObjectKind::None && arguments[index].pointer() != nullptr))
            return "is memory that the layer did not see made";
        for (const unsigned written : terms.written) {
            if (written != index && written < arguments.size() && sharesMemory(arguments[index], arguments[written]))
                return "shares memory with an argument that is written";
        }
    }
    return nullptr;
}

/// Sets those that have changed since the instance's last launch.
cl_int setArguments(RewrittenProgram::Instance& instance, const Kernel& kernel, unsigned dimensions, const Size3& gws)
{
    const auto count = static_cast<cl_uint>(kernel.arguments.size());
    instance.arguments.resize(count);
    for (cl_uint index = 0; index < count; ++index) {
        const Argument& wanted = kernel.arguments[index];
        Argument& set = instance.arguments[index];
        // An object that the layer did not see made may be a new one with the handle of a released one.
        const bool mayBeUnknownObject = wanted.serial == 0 && wanted.pointer() != nullptr;
        if (!mayBeUnknownObject && wanted.serial == set.serial && wanted.size == set.size && wanted.bytes == set.bytes)
            continue;
        const void* value = wanted.bytes.empty() ? nullptr : wanted.bytes.data();
        if (const cl_int status = next.clSetKernelArg(instance.kernel, index, wanted.size, value); status != CL_SUCCESS)
            return status;
        set = wanted;
    }
    for (unsigned axis = 0; axis < dimensions; ++axis) {
        const auto size = static_cast<cl_int>(gws[axis]);
        if (instance.gws[axis] == gws[axis])
            continue;
        if (const cl_int status = next.clSetKernelArg(instance.kernel, count + axis, sizeof(size), &size);
            status != CL_SUCCESS)
            return status;
        instance.gws[axis] = gws[axis];
    }
    return CL_SUCCESS;
}

std::array<std::size_t, 3> driverSizes(const Size3& size)
{
    return {static_cast<std::size_t>(size[0]), static_cast<std::size_t>(size[1]), static_cast<std::size_t>(size[2])};
}

} // namespace

std::optional<std::string> whyRewriteRefused(const RewrittenKernel& rewritten, const RowQuery& launch)
{
    const OriginalProgram& original = rewritten.original;
    const ProgramIdentity& identity = launch.identity;
    if (identity.guessed || identity.tag.fromBinary())
        return "the row holds a rewritten kernel, and the program's binary may not come from the source that it was "
               "made from; clear the program's cache of binaries";
    if (identity.tag.text() != ProgramTag(false, original.hash, original.options).text() ||
        (!identity.sourceHash.empty() && identity.sourceHash != original.hash))
        return "the row holds a kernel that was rewritten from another source, or for other build options";
    for (const auto& [path, hash] : original.includedFiles) {
        if (!hasContent(path, hash))
            return formatText("the row holds a rewritten kernel, and {} has changed since it was made", path);
    }
    const Geometry& geometry = launch.geometry;
    if (!rewritten.mapping.covers(geometry.gws, geometry.offset))
        return "the row's rewritten kernel cannot count as far as this launch does";
    LaunchRules rules = launchRules(launch.device, launch.kernelInfo, geometry.gws);
    rules.mayExceedKernelLimit = true;
    rules.nonUniformGroups = allowsNonUniformGroups(launch.device, launch.options);
    // The program is to get the error that it would get without the table.
    if (const auto why = geometry.lws != driverChoice ? whyIllegal(rules, geometry.lws) : std::nullopt)
        return "the program's own launch is not legal: " + *why;
    return std::nullopt;
}

std::optional<cl_int> launchRewritten(Layer& layer, const LaunchPlan& plan, const Kernel& kernel,
                                      const Geometry& geometry, const Enqueueing& call)
{
    const RewrittenKernel& rewritten = *plan.site->row.row->rewrite;
    if (kernel.reachesSharedMemory || kernel.hasOwnScheduling)
        return std::nullopt;
    RewrittenProgram& program = RewrittenProgram::of(*kernel.build, rewritten, call.device);
    std::size_t culprit = 0;
    if (const char* broken = findBrokenTerm(rewritten.terms, kernel, culprit)) {
        if (!program.hasWarned.test_and_set())
            layer.log().warn(
                formatText("some launches of {} ran the original kernel, not the rewritten one: argument {} {}",
                           kernel.name, culprit, broken));
        return std::nullopt;
    }
    auto instance = program.take(call.kernel, call.device);
    if (!instance)
        return std::nullopt;
    const LaunchMapping& mapping = rewritten.mapping;
    const auto offset = driverSizes(mapping.offset(geometry.offset));
    const auto global = driverSizes(mapping.globalSize(geometry.gws, plan.lws));
    const auto local = driverSizes(plan.lws);
    cl_int status = setArguments(*instance, kernel, mapping.dimensions, geometry.gws);
    if (status == CL_SUCCESS)
        status =
            next.clEnqueueNDRangeKernel(call.queue, instance->kernel, std::max(geometry.dimensions, mapping.dimensions),
                                        geometry.offset != Size3{} ? offset.data() : nullptr, global.data(),
                                        plan.lws != driverChoice ? local.data() : nullptr,
                                        static_cast<cl_uint>(call.waits.size()), call.waits.data(), call.event);
    program.giveBack(std::move(instance));
    return status;
}

} // namespace ndtune::layer
