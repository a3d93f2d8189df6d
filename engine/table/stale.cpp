#include "engine/table/stale.h"

#include "engine/base/format.h"

namespace ndtune {

std::optional<std::string> whyStale(const Row& row, const RowConditions& now)
{
    const auto differ = [](std::string_view then, std::string_view today) {
        return !then.empty() && !today.empty() && then != today;
    };
    if (differ(row.sourceHash, now.sourceHash))
        return "the source or the build options have changed";
    if (differ(row.argumentsHash, now.argumentsHash))
        return "the arguments, counts or fills have changed";
    if (differ(row.driver, now.driver))
        return formatText("it was measured with driver {}, and this is {}", row.driver, now.driver);
    return std::nullopt;
}

} // namespace ndtune
