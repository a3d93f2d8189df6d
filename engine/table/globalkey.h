#pragma once

#include "engine/table/row.h"

#include <cstdint>
#include <optional>
#include <vector>

namespace ndtune {

/// A key that ends in its global size, "Conv_global_64_112", as TNN writes them. MNN's rows get such keys too, since
/// it takes both to tell them apart.
struct GlobalKey {
    std::string name;
    std::vector<std::uint32_t> gws;

    static std::optional<GlobalKey> parse(std::string_view key);
    std::string text() const;

    /// Gives the row its global size, and ones in the dimensions that the launch lacks. Throws InputError where the
    /// row has a size in one of those.
    void fit(Row& row) const;
};

/// From a list of one number for each dimension. An empty list, or a zero in it, leaves the size to the driver.
Size3 localSizeOf(const std::vector<std::uint32_t>& numbers);

} // namespace ndtune
