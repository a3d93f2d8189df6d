#include "engine/data/bufferdata.h"

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/text.h"
#include "engine/data/elementtype.h"
#include "engine/data/npy.h"
#include "engine/data/picturefile.h"
#include "engine/data/picturelayout.h"

#include <algorithm>
#include <cmath>

namespace ndtune {

namespace {

ElementType typeOf(const BufferData& buffer)
{
    return parseElementType(buffer.type).value_or(ElementType());
}

/// One byte for each value. Values that already read as pixels keep their brightness, and others are stretched.
std::string toBytes(const BufferData& buffer)
{
    const Scalar scalar = typeOf(buffer).scalar;
    if (scalar == Scalar::UChar)
        return buffer.bytes;
    const std::size_t size = sizeOf(scalar);
    const auto valueAt = [&](std::size_t index) { return loadScalar(scalar, &buffer.bytes[index * size]); };
    std::string bytes(buffer.bytes.size() / size, '\0');
    double low = 0;
    double high = isFloating(scalar) ? 1 : 255;
    for (std::size_t index = 0; index < bytes.size(); ++index) {
        if (const double value = valueAt(index); std::isfinite(value)) {
            low = std::min(low, value);
            high = std::max(high, value);
        }
    }
    for (std::size_t index = 0; index < bytes.size(); ++index)
        storeScalar(Scalar::UChar, (valueAt(index) - low) * 255 / (high - low), &bytes[index]);
    return bytes;
}

Picture drawPoints(const BufferData& buffer)
{
    std::string values(buffer.width * buffer.height, '\0');
    const auto width = static_cast<std::int64_t>(buffer.width);
    const auto height = static_cast<std::int64_t>(buffer.height);
    const std::int64_t arm = std::max<std::int64_t>(2, std::min(width, height) / 150);
    const auto plot = [&](std::int64_t x, std::int64_t y) {
        if (x >= 0 && x < width && y >= 0 && y < height)
            values[static_cast<std::size_t>(y * width + x)] = '\xff';
    };
    const auto numbers = toNumbers(buffer);
    const std::size_t stride = std::max<std::size_t>(
        typeOf(buffer).storedLanes() * std::min<std::size_t>(buffer.record, numbers.size() + 1), 2);
    for (std::size_t at = 0; at + stride <= numbers.size(); at += stride) {
        const auto record = numbers.begin() + static_cast<std::ptrdiff_t>(at);
        const bool unused =
            std::all_of(record, record + static_cast<std::ptrdiff_t>(stride), [](double value) { return value == 0; });
        if (unused || !(std::abs(record[0]) < 1e9 && std::abs(record[1]) < 1e9))
            continue;
        for (std::int64_t along = -arm; along <= arm; ++along) {
            plot(std::llround(record[0]) + along, std::llround(record[1]));
            plot(std::llround(record[0]), std::llround(record[1]) + along);
        }
    }
    return decodePicture(values, "gray", buffer.width, buffer.height);
}

std::vector<std::uint64_t> shapeOf(const BufferData& buffer)
{
    const std::uint64_t scalars = buffer.bytes.size() / sizeOf(typeOf(buffer).scalar);
    const std::uint64_t pixels = buffer.width * buffer.height;
    if (buffer.layout == "gray" && scalars == pixels)
        return {buffer.height, buffer.width};
    if ((buffer.layout.starts_with("rgb") || buffer.layout.starts_with("bgr")) &&
        scalars == pixels * buffer.layout.size())
        return {buffer.height, buffer.width, buffer.layout.size()};
    return {scalars};
}

} // namespace

std::optional<Picture> toPicture(const BufferData& buffer)
{
    if (buffer.width == 0 || buffer.height == 0 || buffer.width > maxPicturePixels / buffer.height ||
        !isLayout(buffer.layout))
        return std::nullopt;
    if (buffer.layout == "points")
        return drawPoints(buffer);
    const std::string values = toBytes(buffer);
    if (values.size() < layoutScalars(buffer.layout, buffer.width, buffer.height))
        return std::nullopt;
    return decodePicture(values, buffer.layout, buffer.width, buffer.height);
}

std::vector<double> toNumbers(const BufferData& buffer)
{
    const Scalar scalar = typeOf(buffer).scalar;
    std::vector<double> numbers(buffer.bytes.size() / sizeOf(scalar));
    for (std::size_t index = 0; index < numbers.size(); ++index)
        numbers[index] = loadScalar(scalar, &buffer.bytes[index * sizeOf(scalar)]);
    return numbers;
}

void saveBuffer(const BufferData& buffer, const std::string& path)
{
    const std::string name = lowerCase(path);
    if (name.ends_with(".jpg") || name.ends_with(".jpeg"))
        throw InputError(path, 0, "JPEG would change the values; save a .png, .npy or raw file");
    if (name.ends_with(".png")) {
        const auto picture = toPicture(buffer);
        if (!picture)
            throw InputError(path, 0, inQuotes(buffer.name) + " is not a picture; save it as a .npy or raw file");
        replaceFile(path, encodePng(*picture));
    } else if (name.ends_with(".npy")) {
        replaceFile(path, encodeNpy({typeOf(buffer).scalar, shapeOf(buffer), buffer.bytes}));
    } else {
        replaceFile(path, buffer.bytes);
    }
}

} // namespace ndtune
