#include "engine/data/picturefile.h"

#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/text.h"

#include <algorithm>
#include <array>
#include <climits>
#include <filesystem>
#include <memory>

// Compiled in and kept private, so that the programs need no further library and clash with no application's copy.
#pragma GCC diagnostic ignored "-Wunused-function"
#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#include <stb/stb_image.h>
#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_WRITE_NO_STDIO
#include <stb/stb_image_write.h>

namespace ndtune {

namespace {

constexpr std::array readableEndings{".png", ".jpg", ".jpeg", ".bmp", ".pgm", ".ppm",
                                     ".pnm", ".gif", ".tga",  ".psd", ".hdr", ".pic"};

/// A picture format that stb_image does not read, with bytes that its files have at a fixed place.
struct UnreadableFormat {
    const char* name;
    std::size_t offset;
    std::string_view signature;
};

constexpr std::array<UnreadableFormat, 14> unreadableFormats{{{"TIFF", 0, {"II*\0", 4}},
                                                              {"TIFF", 0, {"MM\0*", 4}},
                                                              {"WebP", 8, "WEBP"},
                                                              {"OpenEXR", 0, "v/1\x01"},
                                                              {"AVIF", 4, "ftypavif"},
                                                              {"HEIF", 4, "ftypheic"},
                                                              {"JPEG XL", 4, "JXL "},
                                                              {"JPEG 2000", 4, "jP  "},
                                                              {"DICOM", 128, "DICM"},
                                                              {"plain-text PGM", 0, "P2\n"},
                                                              {"plain-text PPM", 0, "P3\n"},
                                                              {"PBM", 0, "P4\n"},
                                                              {"PFM", 0, "Pf\n"},
                                                              {"PFM", 0, "PF\n"}}};

const stbi_uc* dataOf(std::string_view bytes)
{
    return reinterpret_cast<const stbi_uc*>(bytes.data());
}

[[noreturn]] void failToDecode(const std::string& path)
{
    const char* reason = stbi_failure_reason();
    throw InputError(
        path, 0,
        formatText("is a damaged or unsupported picture ({})", reason != nullptr ? reason : "no reason given"));
}

/// The two source pixels around a target pixel's centre, and the second one's weight out of 256.
struct Blend {
    std::uint64_t first;
    std::uint64_t second;
    unsigned weight;
};

Blend blendAt(std::uint64_t at, std::uint64_t from, std::uint64_t to)
{
    const double centre =
        std::max(0.0, (static_cast<double>(at) + 0.5) * static_cast<double>(from) / static_cast<double>(to) - 0.5);
    const auto first = static_cast<std::uint64_t>(centre);
    return {first, std::min(first + 1, from - 1), static_cast<unsigned>((centre - static_cast<double>(first)) * 256)};
}

} // namespace

bool isPictureFile(std::string_view bytes, const std::string& path)
{
    // The other formats' signatures are so short that raw data could begin with them.
    return bytes.starts_with("\x89PNG\r\n\x1a\n") || bytes.starts_with("\xff\xd8\xff") ||
           std::ranges::count(readableEndings, lowerCase(std::filesystem::path(path).extension().string())) > 0;
}

void refuseUnreadablePicture(std::string_view bytes, const std::string& path)
{
    for (const auto& [name, offset, signature] : unreadableFormats) {
        if (bytes.size() > offset && bytes.substr(offset).starts_with(signature))
            throw InputError(
                path, 0,
                formatText("is a picture in the {} format, which NDTune does not read; save it as PNG or .npy", name));
    }
}

std::pair<std::uint64_t, std::uint64_t> pictureFileShape(std::string_view bytes, const std::string& path)
{
    int width = 0;
    int height = 0;
    if (bytes.size() > INT_MAX ||
        stbi_info_from_memory(dataOf(bytes), static_cast<int>(bytes.size()), &width, &height, nullptr) == 0) {
        refuseUnreadablePicture(bytes, path);
        failToDecode(path);
    }
    // stb_image 2.27 reads these with their bytes swapped, and past the end of its own buffer.
    if (bytes.starts_with('P') && stbi_is_16_bit_from_memory(dataOf(bytes), static_cast<int>(bytes.size())) != 0)
        throw InputError(path, 0, "is a PGM or PPM of 16 bits, which NDTune does not read; save it as PNG or .npy");
    // A BMP that is stored from the top down has a negative height.
    height = std::abs(height);
    const std::pair shape{static_cast<std::uint64_t>(width), static_cast<std::uint64_t>(height)};
    if (shape.first * shape.second > maxPicturePixels)
        throw InputError(path, 0,
                         formatText("is {}x{}, more than the limit of {} pixels", width, height, maxPicturePixels));
    return shape;
}

Picture decodePictureFile(std::string_view bytes, const std::string& path)
{
    pictureFileShape(bytes, path);
    int width = 0;
    int height = 0;
    const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
        stbi_load_from_memory(dataOf(bytes), static_cast<int>(bytes.size()), &width, &height, nullptr, 4),
        stbi_image_free);
    if (!pixels)
        failToDecode(path);
    Picture picture{static_cast<std::uint64_t>(width), static_cast<std::uint64_t>(height), {}};
    picture.rgba.assign(reinterpret_cast<const char*>(pixels.get()), picture.width * picture.height * 4);
    return picture;
}

std::string encodePng(const Picture& picture)
{
    std::string png;
    const auto append = [](void* target, void* data, int size) {
        static_cast<std::string*>(target)->append(static_cast<const char*>(data), static_cast<std::size_t>(size));
    };
    if (picture.width * picture.height > maxPicturePixels ||
        stbi_write_png_to_func(append, &png, static_cast<int>(picture.width), static_cast<int>(picture.height), 4,
                               picture.rgba.data(), 0) == 0)
        throw Error(formatText("a picture of {}x{} is too large for a PNG", picture.width, picture.height));
    return png;
}

Picture scalePicture(const Picture& picture, std::uint64_t width, std::uint64_t height)
{
    Picture scaled{width, height, std::string(width * height * 4, '\0')};
    char* target = scaled.rgba.data();
    for (std::uint64_t y = 0; y < height; ++y) {
        const Blend rows = blendAt(y, picture.height, height);
        for (std::uint64_t x = 0; x < width; ++x) {
            const Blend columns = blendAt(x, picture.width, width);
            for (std::uint64_t channel = 0; channel < 4; ++channel) {
                const auto along = [&](std::uint64_t row) {
                    const auto* line = dataOf(picture.rgba) + row * picture.width * 4 + channel;
                    return line[columns.first * 4] * (256 - columns.weight) + line[columns.second * 4] * columns.weight;
                };
                *target++ = static_cast<char>(
                    (along(rows.first) * (256 - rows.weight) + along(rows.second) * rows.weight + 32768) >> 16);
            }
        }
    }
    return scaled;
}

} // namespace ndtune
