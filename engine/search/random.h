#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <utility>
#include <vector>

namespace ndtune {

/// SplitMix64. Unlike the standard library's distributions, it gives the same draws for a seed on every system.
class Random {
public:
    explicit Random(std::uint64_t seed) : m_state(seed) { m_state = next(); }

    std::uint64_t next()
    {
        std::uint64_t bits = m_state += 0x9e3779b97f4a7c15U;
        bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
        bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
        return bits ^ (bits >> 31U);
    }

    std::size_t below(std::size_t limit) { return static_cast<std::size_t>(next() % limit); }
    /// From 0 up to, but not including, 1.
    double fraction() { return static_cast<double>(next() >> 11U) * 0x1p-53; }

    /// From the standard normal distribution.
    double normal()
    {
        const double radius = std::sqrt(-2 * std::log1p(-fraction()));
        return radius * std::cos(2 * std::numbers::pi * fraction());
    }

    template <typename Item>
    void shuffle(std::vector<Item>& items)
    {
        for (std::size_t left = items.size(); left > 1; --left)
            std::swap(items[left - 1], items[below(left)]);
    }

private:
    std::uint64_t m_state;
};

} // namespace ndtune
