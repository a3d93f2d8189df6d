#include "engine/space/indextable.h"

#include "engine/base/error.h"

#include <algorithm>
#include <numeric>

namespace ndtune {

namespace {

bool isBefore(std::span<const IndexTable::Index> left, std::span<const IndexTable::Index> right)
{
    return std::lexicographical_compare(left.data(), left.data() + left.size(), right.data(),
                                        right.data() + right.size());
}

} // namespace

IndexTable::IndexTable(std::vector<Index> indices, std::size_t rows, const std::stop_token& stop)
    : m_indices(std::move(indices)), m_rows(rows), m_width(rows == 0 ? 0 : m_indices.size() / rows), m_sorted(rows)
{
    std::iota(m_sorted.begin(), m_sorted.end(), 0U);
    const auto before = [&](std::uint32_t left, std::uint32_t right) {
        if (stop.stop_requested())
            throw Stopped();
        return isBefore((*this)[left], (*this)[right]);
    };
    if (!std::is_sorted(m_sorted.begin(), m_sorted.end(), before))
        std::sort(m_sorted.begin(), m_sorted.end(), before);
}

std::optional<std::size_t> IndexTable::find(std::span<const Index> wanted) const
{
    const auto found = std::partition_point(m_sorted.begin(), m_sorted.end(),
                                            [&](std::uint32_t row) { return isBefore((*this)[row], wanted); });
    if (found == m_sorted.end() || !std::ranges::equal((*this)[*found], wanted))
        return std::nullopt;
    return *found;
}

} // namespace ndtune
