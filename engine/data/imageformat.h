#pragma once

#include <cstdint>
#include <string>

namespace ndtune {

// OpenCL's numbers for an image that a problem file describes. The names must be valid.

std::uint32_t channelOrderCode(const std::string& channels);
std::uint32_t channelTypeCode(const std::string& channelType);
/// Zero stands for a dimension that is absent.
std::uint32_t imageTypeCode(std::uint64_t height, std::uint64_t depth, std::uint64_t layers);

} // namespace ndtune
