#include "engine/draft/draftroom.h"

#include <algorithm>
#include <bit>

namespace ndtune {

bool addRoom(const DraftTrial& trial, DraftChoices& choices)
{
    constexpr std::int64_t maxGrowth = 64;
    constexpr std::int64_t maxHalo = 16;
    const auto& arguments = trial.built.draft.arguments;
    bool changed = false;
    bool needsOffset = false;
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        std::int64_t factor = 1;
        for (const Hazard& hazard : trial.trace.hazards) {
            const BufferUse* use = trial.useOf(index);
            if (hazard.kind != HazardKind::OutOfBounds ||
                hazard.buffer != (use != nullptr ? use->name : arguments[index].declared.name))
                continue;
            const std::int64_t end =
                std::max(hazard.offset + 1, use != nullptr ? std::max(use->read.end, use->written.end) : 0);
            const auto times = static_cast<std::uint64_t>(std::max<std::int64_t>(end, 1) - 1) /
                                   std::max<std::uint64_t>(hazard.bufferBytes, 1) +
                               1;
            // A read outside an image does not tell on which side, so it is taken for a halo on both.
            if (hazard.offset >= 0 && !(hazard.space == MemorySpace::Image && hazard.access == AccessKind::Load))
                factor = std::max<std::int64_t>(
                    static_cast<std::int64_t>(std::bit_ceil(std::min<std::uint64_t>(times, 2 * maxGrowth))), 2);
            else if (trial.built.choices.shifted.contains(index))
                needsOffset = true;
            else if (use != nullptr)
                changed = choices.shifted.insert(index).second || changed;
        }
        const std::int64_t grown = (choices.growth.contains(index) ? choices.growth[index] : 1) * factor;
        if (factor > 1 && grown <= maxGrowth) {
            choices.growth[index] = grown;
            changed = true;
        }
    }
    // With no argument to move the buffer's start, the launch begins inside the halo.
    if (needsOffset && choices.launchOffset < maxHalo) {
        choices.launchOffset += std::max<std::int64_t>(choices.launchOffset / 2, 1);
        changed = true;
    }
    return changed;
}

} // namespace ndtune
