#include "engine/capture/blankcopy.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

namespace ndtune {

namespace {

/// One value repeats with this period, whether it has 1, 2, 3, 4, 8, 12 or 16 bytes.
constexpr std::size_t valuePeriod = 48;

bool holdsOneValue(std::string_view bytes)
{
    return bytes.size() > 2 * valuePeriod && bytes.substr(valuePeriod) == bytes.substr(0, bytes.size() - valuePeriod);
}

/// Judges the bytes that changed, so that padding and borders do not count.
bool gotOneValue(const LaunchCopy::Memory& memory)
{
    std::array<std::optional<char>, valuePeriod> written;
    bool isZero = true;
    for (std::size_t at = 0; at < memory.after.size(); ++at) {
        if (memory.after[at] == memory.before[at])
            continue;
        auto& first = written[at % valuePeriod];
        if (first && *first != memory.after[at])
            return false;
        first = memory.after[at];
        isZero = isZero && *first == 0;
    }
    // A reduction to a few values is real work.
    return isZero || std::ranges::count(memory.after, '\0') + static_cast<std::ptrdiff_t>(2 * valuePeriod) <
                         std::ssize(memory.after);
}

} // namespace

bool isBlank(const LaunchCopy& copy)
{
    const LaunchCopy::Memory* largestInput = nullptr;
    bool wroteOneValue = true;
    for (const LaunchCopy::Memory& memory : copy.memory) {
        if (memory.after != memory.before)
            wroteOneValue = wroteOneValue && gotOneValue(memory);
        else if (largestInput == nullptr || memory.before.size() > largestInput->before.size())
            largestInput = &memory;
    }
    return wroteOneValue || (largestInput != nullptr && holdsOneValue(largestInput->before));
}

} // namespace ndtune
