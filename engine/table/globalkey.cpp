#include "engine/table/globalkey.h"

#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/table/limits.h"

#include <algorithm>

namespace ndtune {

namespace {

constexpr std::string_view globalMark = "_global_";

Size3 paddedWithOnes(const std::vector<std::uint32_t>& numbers)
{
    Size3 size{1, 1, 1};
    std::copy_n(numbers.begin(), std::min(numbers.size(), size.size()), size.begin());
    return size;
}

} // namespace

std::optional<GlobalKey> GlobalKey::parse(std::string_view key)
{
    const auto mark = key.rfind(globalMark);
    if (mark == std::string_view::npos || mark == 0)
        return std::nullopt;
    GlobalKey parsed{std::string(key.substr(0, mark))};
    for (const auto word : split(key.substr(mark + globalMark.size()), "_"))
        parsed.gws.push_back(static_cast<std::uint32_t>(parseInteger(word).value_or(0)));
    return parsed.text() == key ? std::optional(std::move(parsed)) : std::nullopt;
}

std::string GlobalKey::text() const
{
    std::vector<std::string> words;
    for (const std::uint32_t size : gws)
        words.push_back(std::to_string(size));
    return name + std::string(globalMark) + join(words, "_");
}

void GlobalKey::fit(Row& row) const
{
    row.gws = paddedWithOnes(gws);
    const auto used = static_cast<std::ptrdiff_t>(std::min(gws.size(), row.lws.size()));
    if (std::any_of(row.lws.begin() + used, row.lws.end(), [](auto size) { return size > 1; }))
        throw InputError(formatText("the launch of {} has {}, so its local size cannot be {}", inQuotes(row.key),
                                    countOf(gws.size(), "dimension"), toString(row.lws)));
    const bool isDriverChoice = std::count(row.lws.begin(), row.lws.begin() + used, 0U) == used;
    std::fill(row.lws.begin() + used, row.lws.end(), isDriverChoice ? 0 : 1);
}

Size3 localSizeOf(const std::vector<std::uint32_t>& numbers)
{
    const Size3 size = paddedWithOnes(numbers);
    return numbers.empty() || volume(size) == 0 ? driverChoice : size;
}

} // namespace ndtune
