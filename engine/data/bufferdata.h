#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ndtune {

/// The content of a buffer or an image, on the host.
struct BufferData {
    std::string name;
    std::string type;        ///< an OpenCL C type: "float", "uchar4"
    std::uint64_t width = 0; ///< in pixels; 0 where the buffer is no picture
    std::uint64_t height = 0;
    std::string layout; ///< how a picture's bytes are arranged: "gray", "rgb", "nv12", "points" and so on
    std::string bytes;
    std::uint64_t record = 1; ///< the elements of one of the "points"
};

/// Eight bits each of red, green, blue and alpha, row by row.
struct Picture {
    std::uint64_t width = 0;
    std::uint64_t height = 0;
    std::string rgba;
};

/// The buffer as a picture, where it is one. Values wider than a byte are scaled to their range.
std::optional<Picture> toPicture(const BufferData& buffer);

/// Every scalar of the buffer, in order.
std::vector<double> toNumbers(const BufferData& buffer);

/// Writes a PNG, a .npy file, or for any other name the raw bytes. Throws Error.
void saveBuffer(const BufferData& buffer, const std::string& path);

} // namespace ndtune
