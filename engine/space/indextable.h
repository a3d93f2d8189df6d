#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <stop_token>
#include <vector>

namespace ndtune {

/// Distinct rows of indices, all of one width, which can be looked up in logarithmic time.
class IndexTable {
public:
    using Index = std::uint16_t;

    IndexTable() = default;
    /// `indices` holds `rows` rows one after another. Throws Stopped on a stop request.
    IndexTable(std::vector<Index> indices, std::size_t rows, const std::stop_token& stop = {});

    std::size_t size() const { return m_rows; }
    std::size_t width() const { return m_width; }
    std::span<const Index> operator[](std::size_t row) const { return {m_indices.data() + row * m_width, m_width}; }
    std::optional<std::size_t> find(std::span<const Index> wanted) const;

private:
    std::vector<Index> m_indices;
    std::size_t m_rows = 0;
    std::size_t m_width = 0;
    std::vector<std::uint32_t> m_sorted; ///< the rows, ordered by their indices
};

} // namespace ndtune
