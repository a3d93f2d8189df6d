#include "engine/analysis/launchreach.h"

#include <algorithm>

namespace ndtune {

LaunchReach launchReach(const KernelFacts& facts, const Trace& trace,
                        const std::function<const BufferUse*(std::size_t argument)>& useOf)
{
    // The last step of a reduction rightly has a whole group for a few values, and any launch may be padded a little.
    const std::uint64_t smallLaunch = facts.dependsOnGroup() ? 1024 : 256;
    LaunchReach reach;
    for (std::size_t index = 0; index < facts.arguments.size(); ++index) {
        const ArgumentFacts& argument = facts.arguments[index];
        const BufferUse* use = argument.followsItem && !argument.atomic ? useOf(index) : nullptr;
        if (use == nullptr)
            continue;
        const ElementType type = argument.accessedAs.value_or(argument.type.value_or(ElementType{Scalar::Float}));
        const std::size_t bytes = argument.kind == ArgumentFacts::Kind::Image ? 1 : sizeOf(type.scalar);
        reach.values += std::max(use->read.launchBytes, use->written.launchBytes) / static_cast<double>(bytes);
        reach.buffers.push_back(use->name);
    }
    if (reach.buffers.empty() || !trace.limitation().empty() || volume(trace.gws) <= smallLaunch)
        return reach;
    // A sum or a count over all pairs of n values takes n * n work-items.
    const bool combines = !facts.atomics.empty() || !facts.perGroupOutputs.empty();
    reach.wanted = static_cast<double>(combines ? std::ranges::max(trace.gws) : volume(trace.gws));
    return reach;
}

} // namespace ndtune
