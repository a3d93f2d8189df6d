#include "engine/problem/content.h"

#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/data/npy.h"
#include "engine/data/picturefile.h"
#include "engine/data/picturelayout.h"
#include "engine/data/scene.h"
#include "engine/expression/formula.h"

#include <cmath>
#include <cstring>

namespace ndtune {

namespace {

enum class FileKind { Picture, Npy, Raw };

/// Raw data can begin with any bytes, so the name has a say.
FileKind kindOf(const InputFile& file)
{
    const std::string name = lowerCase(file.path);
    const std::string& bytes = *file.content.bytes;
    if (name.ends_with(".raw") || name.ends_with(".bin"))
        return FileKind::Raw;
    if (isNpyFile(bytes) || name.ends_with(".npy"))
        return FileKind::Npy;
    return isPictureFile(bytes, file.path) ? FileKind::Picture : FileKind::Raw;
}

template <typename ValueAt>
std::string generate(const MemoryPlan& plan, ValueAt valueAt)
{
    std::string bytes(plan.bytes, '\0');
    const Scalar scalar = plan.type.scalar;
    const std::size_t size = sizeOf(scalar);
    for (std::uint64_t index = 0, count = plan.scalars(); index < count; ++index) {
        // The commonest type skips the dispatch, which halves the time for a large buffer.
        if (scalar == Scalar::Float) {
            const auto value = static_cast<float>(valueAt(index));
            std::memcpy(&bytes[index * size], &value, sizeof(value));
        } else {
            storeScalar(scalar, valueAt(index), &bytes[index * size]);
        }
    }
    return bytes;
}

std::string pictureContent(const Picture& picture, const MemorySpec& memory, const MemoryPlan& plan)
{
    if (const auto needed = layoutScalars(plan.layout, plan.width, plan.height); needed > plan.scalars())
        memory.place.fail(formatText("{} holds {} values, but a picture of {}x{} in the layout {} needs {}",
                                     inQuotes(memory.name), plan.scalars(), plan.width, plan.height, plan.layout,
                                     needed));
    std::string values = encodePicture(picture, plan.layout, plan.scalars());
    if (plan.type.scalar == Scalar::UChar)
        return values;
    const double scale = isFloating(plan.type.scalar) ? 1.0 / 255 : plan.channelType == "unorm_int16" ? 257 : 1;
    return generate(plan, [&](std::uint64_t index) { return static_cast<unsigned char>(values[index]) * scale; });
}

bool takesPicture(const MemoryPlan& plan)
{
    return !plan.layout.empty() && plan.layout != "points" && plan.width != 0 && plan.height != 0;
}

} // namespace

RandomFill randomFill(const MemorySpec& memory, const MemoryPlan& plan)
{
    const Scalar scalar = plan.type.scalar;
    RandomFill fill{.high = isFloating(scalar) ? 1.0 : scalar == Scalar::Char ? 127 : 255, .scalar = scalar};
    if (!memory.range.empty()) {
        fill.low = memory.range[0].number();
        fill.high = memory.range[1].number();
    }
    for (const char c : memory.name)
        fill.seed = scramble(fill.seed + static_cast<unsigned char>(c));
    return fill;
}

std::string listedBytes(const MemorySpec& memory, const MemoryPlan& plan)
{
    const Scalar scalar = plan.type.scalar;
    std::string bytes(sizeOf(scalar) * std::max<std::size_t>(memory.values.size(), 1), '\0');
    for (std::size_t index = 0; index < memory.values.size(); ++index)
        memory.values[index].store(scalar, {}, &bytes[index * sizeOf(scalar)]);
    return bytes;
}

/// A vector of three takes the room of four.
std::string padToFourLanes(const std::string& triples, std::size_t scalarBytes)
{
    std::string padded;
    for (std::size_t at = 0; at < triples.size(); at += 3 * scalarBytes)
        padded.append(triples, at, 3 * scalarBytes).append(scalarBytes, '\0');
    return padded;
}

std::optional<std::string> uniformContent(const MemorySpec& memory, const MemoryPlan& plan)
{
    if (memory.fill != MemorySpec::Fill::Values || memory.values.size() > 1)
        return std::nullopt;
    return listedBytes(memory, plan);
}

std::string initialContent(const MemorySpec& memory, const MemoryPlan& plan)
{
    switch (memory.fill) {
    case MemorySpec::Fill::File:
        return fileContent(memory.file, memory, plan);
    case MemorySpec::Fill::Random: {
        std::string bytes(plan.bytes, '\0');
        randomFill(memory, plan).write(0, bytes);
        return bytes;
    }
    case MemorySpec::Fill::Scene:
        if (!takesPicture(plan))
            memory.place.fail(inQuotes(memory.name) + " needs 'width' and 'height' to hold a scene");
        return pictureContent(generateScene(plan.width, plan.height), memory, plan);
    case MemorySpec::Fill::Formula:
        return formulaContent(memory.fillFormula, plan.scalars(), plan.type.scalar);
    case MemorySpec::Fill::Values:
        break;
    }
    std::string bytes = listedBytes(memory, plan);
    if (bytes.size() > plan.bytes)
        memory.place.fail(formatText("{} holds {} values, but {} are listed", inQuotes(memory.name), plan.scalars(),
                                     memory.values.size()));
    bytes.reserve(plan.bytes);
    while (bytes.size() < plan.bytes)
        bytes.append(bytes, 0, plan.bytes - bytes.size());
    return bytes;
}

void checkRawLength(const InputFile& file, const MemorySpec& memory, const MemoryPlan& plan)
{
    const std::string& bytes = *file.content.bytes;
    if (kindOf(file) != FileKind::Raw || bytes.size() == plan.bytes)
        return;
    refuseUnreadablePicture(bytes, file.path);
    throw InputError(file.path, 0,
                     formatText("has {} bytes, but {} needs {} as raw {} values; or give a picture or a .npy file",
                                bytes.size(), inQuotes(memory.name), plan.bytes, toString(plan.type.scalar)));
}

std::string fileContent(const InputFile& file, const MemorySpec& memory, const MemoryPlan& plan)
{
    const std::string& bytes = *file.content.bytes;
    const std::string name = inQuotes(memory.name);
    const FileKind kind = kindOf(file);
    if (kind == FileKind::Picture) {
        if (!takesPicture(plan))
            throw InputError(file.path, 0,
                             "is a picture, but " + name +
                                 " is not one: give it 'width' and 'height' in the problem file");
        const Picture picture = decodePictureFile(bytes, file.path);
        const bool fits = picture.width == plan.width && picture.height == plan.height;
        return fits ? pictureContent(picture, memory, plan)
                    : pictureContent(scalePicture(picture, plan.width, plan.height), memory, plan);
    }
    if (kind == FileKind::Raw) {
        checkRawLength(file, memory, plan);
        return bytes;
    }
    NpyArray array = parseNpy(bytes, file.path);
    const std::size_t size = sizeOf(array.scalar);
    if (plan.type.lanes == 3 && array.values.size() / size == plan.scalars() / 4 * 3)
        array.values = padToFourLanes(array.values, size);
    if (array.values.size() / size != plan.scalars())
        throw InputError(
            file.path, 0,
            formatText("has {} values, but {} needs {}", array.values.size() / size, name, plan.scalars()));
    if (array.scalar == plan.type.scalar)
        return std::move(array.values);
    return generate(plan, [&](std::uint64_t index) {
        const double value = loadScalar(array.scalar, &array.values[index * size]);
        const bool whole = value == std::floor(value) && std::abs(value) < 0x1p63;
        if (!isFloating(plan.type.scalar) &&
            !(whole && holdsInteger(plan.type.scalar, static_cast<std::int64_t>(value))))
            throw InputError(file.path, 0,
                             formatText("value {} is {}, which the type {} of {} cannot hold", index, value,
                                        toString(plan.type.scalar), name));
        return value;
    });
}

std::optional<std::pair<std::uint64_t, std::uint64_t>> pictureShapeOf(const InputFile& file)
{
    const FileKind kind = kindOf(file);
    if (kind == FileKind::Picture)
        return pictureFileShape(*file.content.bytes, file.path);
    if (kind == FileKind::Npy) {
        const auto shape = parseNpy(*file.content.bytes, file.path).shape;
        if (shape.size() == 2 || (shape.size() == 3 && shape[2] <= 4))
            return std::pair{shape[1], shape[0]};
    }
    return std::nullopt;
}

} // namespace ndtune
