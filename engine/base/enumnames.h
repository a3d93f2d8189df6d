#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string_view>

namespace ndtune {

/// The value with that name, where `names` lists an enumeration's from 0.
template <typename Enumeration>
std::optional<Enumeration> valueNamed(std::span<const std::string_view> names, std::string_view name)
{
    const auto found = std::ranges::find(names, name);
    return found == names.end() ? std::nullopt : std::optional(static_cast<Enumeration>(found - names.begin()));
}

} // namespace ndtune
