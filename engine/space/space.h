#pragma once

#include "engine/space/axis.h"
#include "engine/space/configuration.h"
#include "engine/space/indextable.h"

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace ndtune {

/// The configuration's value on the axis of that name.
std::optional<Value> valueOn(const Configuration& configuration, const std::string& axisName);

/// The legal configurations, each held as one index into every axis, so that millions fit.
class Space {
public:
    using Index = IndexTable::Index;
    static constexpr std::size_t maxAxisValues = 65535;
    static constexpr std::size_t maxPoints = 8'000'000;

    Space() = default;
    /// `indices` holds the points one after another, in the order that a plain walk tries them. No point repeats.
    Space(std::vector<Axis> axes, std::vector<Index> indices);
    /// A product, which takes the memory of its factors alone. Each row of `parameters` gives the last axes, and goes
    /// with every row of the table `sizes[sizesOfRow[row]]`, which gives the first.
    Space(std::vector<Axis> axes, std::vector<IndexTable> sizes, IndexTable parameters,
          std::vector<std::uint32_t> sizesOfRow);

    /// From configurations with the same parameters; repeats are dropped. `parameterOrder` orders the axes it names.
    static Space of(std::span<const Configuration> configurations, const std::vector<std::string>& parameterOrder = {});

    const std::vector<Axis>& axes() const { return m_axes; }
    std::size_t size() const { return m_size; }
    std::vector<Index> indices(std::size_t point) const;
    Configuration configuration(std::size_t point) const;

    /// In logarithmic time.
    std::optional<std::size_t> find(std::span<const Index> indices) const;
    std::optional<std::size_t> find(const Configuration& configuration) const;

private:
    std::vector<Axis> m_axes;
    std::size_t m_size = 0;
    IndexTable m_rows; ///< the points, or in a product the parameters
    // Empty but in a product.
    std::vector<IndexTable> m_sizes;
    std::vector<std::uint32_t> m_sizesOfRow;
    std::vector<std::uint32_t> m_firstPointOfRow;
};

/// Candidates that were filtered out for one reason.
struct Exclusion {
    std::string reason;
    std::uint64_t count = 0;
    Configuration example;
};

/// Counts a candidate under its reason.
void addExclusion(std::vector<Exclusion>& exclusions, const std::string& reason, const Configuration& candidate,
                  std::uint64_t count = 1);

} // namespace ndtune
