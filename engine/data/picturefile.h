#pragma once

#include "engine/data/bufferdata.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace ndtune {

inline constexpr std::uint64_t maxPicturePixels = 1 << 28;

/// Whether the file is a PNG or a JPEG, or is named like another picture that can be read.
bool isPictureFile(std::string_view bytes, const std::string& path);

// These throw InputError, naming `path`.

/// Does nothing unless the bytes are a picture in a known format that cannot be read, such as TIFF.
void refuseUnreadablePicture(std::string_view bytes, const std::string& path);
std::pair<std::uint64_t, std::uint64_t> pictureFileShape(std::string_view bytes, const std::string& path);
Picture decodePictureFile(std::string_view bytes, const std::string& path);

std::string encodePng(const Picture& picture);

/// Bilinear.
Picture scalePicture(const Picture& picture, std::uint64_t width, std::uint64_t height);

} // namespace ndtune
