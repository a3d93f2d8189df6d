#include "engine/draft/scalarrules.h"

#include "engine/base/format.h"
#include "engine/draft/strides.h"

#include <algorithm>

namespace ndtune {

bool solveStride(ScalarValues& values)
{
    const auto found = nextStride(values.kernel, values.ranges, values.amounts);
    if (!found)
        return false;
    const IndexedAccess* access = found->access;
    if (access == nullptr) {
        values.assign(found->symbol, found->value, {"a stride of a flat index", false, false});
        return true;
    }
    const KernelFacts& facts = values.kernel.facts;
    const std::string& buffer =
        access->isLocalArray ? facts.localArrays[access->target].name : facts.arguments[access->target].name;
    const ScalarValues::Reason reason{formatText("a stride of {} at line {}", buffer, access->place.line), false,
                                      false};
    // Of a pair, the stride goes from row to row and the step from work-item to work-item. Work-items may read the same
    // rows, but one that writes several must step over them all.
    const ScalarPart& part = values.partOf(found->symbol);
    const ScalarPart* pair = part.meaning.has("x") ? nullptr : values.pairOf(part);
    const bool isPairOpen = pair != nullptr && !values.ranges.assigned().contains(*pair->symbol);
    if (isPairOpen && pair->isUsed && part.meaning.has("step"))
        values.assign(*pair->symbol, found->value, reason);
    else
        values.assign(found->symbol,
                      pair != nullptr && !isPairOpen && !access->writes ? values.ranges.assigned().at(*pair->symbol)
                                                                        : found->value,
                      reason);
    return true;
}

void makeRoomForHalos(ScalarValues& values)
{
    for (const IndexedAccess& access : values.model.accesses) {
        if (access.isLocalArray || !values.choices.shifted.contains(access.target))
            continue;
        const Polynomial& position = access.position.front();
        const Amount missing = values.ranges.of(position).low * -1;
        const auto offset = std::ranges::find_if(values.parts, [&](const ScalarPart& part) {
            return part.symbol && part.shiftsPosition && position.coefficient({*part.symbol}) > 0;
        });
        if (offset == values.parts.end() || values.amounts.valueOf(missing) <= 0)
            continue;
        values.assign(*offset->symbol,
                      values.ranges.assigned().at(*offset->symbol) +
                          values.amounts.quotient(missing, position.coefficient({*offset->symbol})),
                      {formatText("leaves room for the halo that line {} reads", access.place.line)});
    }
}

} // namespace ndtune
