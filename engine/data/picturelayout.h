#pragma once

#include "engine/data/bufferdata.h"

#include <cstdint>
#include <string>
#include <string_view>

namespace ndtune {

bool isLayout(std::string_view layout);
std::string layoutNames();

/// How many values a picture takes. A planar one takes this many for each channel.
std::uint64_t layoutScalars(const std::string& layout, std::uint64_t width, std::uint64_t height);

/// The picture as `scalars` bytes in a layout. What is left over is zero.
std::string encodePicture(const Picture& picture, const std::string& layout, std::uint64_t scalars);
Picture decodePicture(std::string_view values, const std::string& layout, std::uint64_t width, std::uint64_t height);

} // namespace ndtune
