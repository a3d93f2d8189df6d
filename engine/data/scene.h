#pragma once

#include "engine/data/bufferdata.h"

namespace ndtune {

/// A street of houses under a sun: smooth areas, edges at every angle, corners and fine texture, as a photograph has.
/// The same size always gives the same picture.
Picture generateScene(std::uint64_t width, std::uint64_t height);

/// SplitMix64: a well-mixed number for each input, the same on every machine.
inline std::uint64_t scramble(std::uint64_t x)
{
    x = (x + 1) * 0x9e3779b97f4a7c15;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

} // namespace ndtune
