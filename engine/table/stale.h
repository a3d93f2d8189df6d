#pragma once

#include "engine/table/row.h"

#include <optional>

namespace ndtune {

/// What a row would be measured with today. Leave out what you do not know.
struct RowConditions {
    std::string_view sourceHash;
    std::string_view argumentsHash;
    std::string_view driver;
};

/// Why the row's measurement may no longer hold. What the row or the caller does not know is not compared.
std::optional<std::string> whyStale(const Row& row, const RowConditions& now);

} // namespace ndtune
