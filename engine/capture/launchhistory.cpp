#include "engine/capture/launchhistory.h"

namespace ndtune {

bool ArgumentHistory::merge(const ArgumentHistory& more)
{
    if (*this == more)
        return false;
    const ArgumentHistory before = *this;
    known = known && more.known;
    varyingScalars.insert(more.varyingScalars.begin(), more.varyingScalars.end());
    overlapping.insert(more.overlapping.begin(), more.overlapping.end());
    for (const auto& [index, bytes] : before.constantScalars) {
        const auto other = more.constantScalars.find(index);
        if (other == more.constantScalars.end() || other->second != bytes) {
            constantScalars.erase(index);
            varyingScalars.insert(index);
        }
    }
    return *this != before;
}

} // namespace ndtune
