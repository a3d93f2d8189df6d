#include "engine/analysis/trace.h"

#include "engine/base/format.h"
#include "engine/base/text.h"

#include <algorithm>
#include <array>

namespace ndtune {

namespace {

std::string overrunText(const Hazard& hazard)
{
    const char* verb = hazard.access == AccessKind::Load ? "reads" : "writes";
    const std::string name = inQuotes(hazard.buffer);
    if (hazard.space == MemorySpace::Image)
        return formatText("{} outside the image {}", verb, name);
    if (hazard.bufferBytes == 0)
        return formatText("{} through the null pointer {}", verb, name);
    const bool isArray = hazard.space == MemorySpace::Local || hazard.space == MemorySpace::Private;
    const std::string what = isArray ? formatText("the {} array {}", toString(hazard.space), name) : name;
    if (hazard.offset < 0)
        return formatText("{} {} bytes before the start of {}", verb, -hazard.offset, what);
    return formatText("{} out of bounds at byte {} of {}, which has {} bytes", verb, hazard.offset, what,
                      hazard.bufferBytes);
}

std::string hazardText(const Hazard& hazard)
{
    if (hazard.kind == HazardKind::OutOfBounds)
        return overrunText(hazard);
    if (hazard.kind == HazardKind::UninitialisedRead)
        return formatText("reads byte {} of the local array {}, which no work-item of its group writes", hazard.offset,
                          inQuotes(hazard.buffer));
    if (hazard.kind == HazardKind::BarrierDivergence)
        return "waits at a barrier that others of its group do not reach";
    return formatText("{} byte {} of {} in a race with another work-item's access on line {}",
                      hazard.access == AccessKind::Load ? "reads" : "writes", hazard.offset, inQuotes(hazard.buffer),
                      hazard.otherPlace.line);
}

} // namespace

std::string toString(MemorySpace space)
{
    return std::array{"global", "constant", "local", "private", "image"}.at(static_cast<std::size_t>(space));
}

std::string toString(HazardKind kind)
{
    return std::array{"out_of_bounds", "race", "barrier_divergence", "uninitialised_read"}.at(
        static_cast<std::size_t>(kind));
}

std::string toString(const Hazard& hazard)
{
    return formatText("{}:{}: work-item {} {}", hazard.place.file, hazard.place.line, toString(hazard.workItem),
                      hazardText(hazard));
}

const BufferUse* Trace::find(std::string_view buffer) const
{
    const auto found = std::ranges::find(buffers, buffer, &BufferUse::name);
    return found == buffers.end() ? nullptr : &*found;
}

std::string Trace::limitation() const
{
    if (!ran())
        return failure;
    std::vector<std::string> clauses;
    if (cutShort)
        clauses.emplace_back("the work-items run too long for all of a group to be traced to their end");
    if (!guessedBuffers.empty())
        clauses.push_back("an earlier stage that fills " + join(guessedBuffers, ", ") + " is too large to trace");
    return join(clauses, ", and ");
}

} // namespace ndtune
