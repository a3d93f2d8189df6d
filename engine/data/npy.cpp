#include "engine/data/npy.h"

#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/text.h"

#include <algorithm>
#include <array>

namespace ndtune {

namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::size_t maxDimensions = 32;
/// In the order of Scalar.
constexpr std::array<std::string_view, 11> typeCodes{"i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8"};

/// The header's text after a key's colon.
std::string_view valueOf(std::string_view header, std::string_view key)
{
    const auto colon = header.find(':', header.find(key));
    return colon == std::string_view::npos ? std::string_view() : trimmed(header.substr(colon + 1));
}

std::string inCOrder(const NpyArray& array)
{
    const std::size_t size = sizeOf(array.scalar);
    std::string values(array.values.size(), '\0');
    for (std::uint64_t from = 0; from < values.size() / size; ++from) {
        std::uint64_t rest = from;
        std::uint64_t to = 0;
        for (const std::uint64_t extent : array.shape) {
            to = to * extent + rest % extent;
            rest /= extent;
        }
        array.values.copy(&values[to * size], size, from * size);
    }
    return values;
}

} // namespace

bool isNpyFile(std::string_view bytes)
{
    return bytes.starts_with(magic);
}

NpyArray parseNpy(std::string_view bytes, const std::string& path)
{
    const auto require = [&](bool holds, const std::string& cause) {
        if (!holds)
            throw InputError(path, 0, cause);
    };
    require(isNpyFile(bytes) && bytes.size() >= 12, "is not a NumPy .npy file");
    require(bytes[6] >= 1 && bytes[6] <= 3, "is a .npy file of a version above 3");
    const std::size_t start = bytes[6] == 1 ? 10 : 12;
    const auto length = static_cast<std::size_t>(loadScalar(start == 10 ? Scalar::UShort : Scalar::UInt, &bytes[8]));
    require(length <= bytes.size() - start, "ends within its header");
    const auto header = bytes.substr(start, length);

    const auto description = valueOf(header, "descr");
    const auto code = description.size() > 4 ? description.substr(2, description.find_first_of("'\"", 1) - 2) : "";
    const bool complex = code == "c8" || code == "c16";
    const auto* found = std::ranges::find(typeCodes, code == "b1"    ? "u1"
                                                     : code == "c8"  ? "f4"
                                                     : code == "c16" ? "f8"
                                                                     : code);
    require(found != typeCodes.end(),
            "holds values of the type " + inQuotes(code) + ", and only plain numbers can be read");
    NpyArray array{.scalar = static_cast<Scalar>(found - typeCodes.data())};

    const auto shape = valueOf(header, "shape");
    require(shape.starts_with('(') && shape.find(')') != std::string_view::npos, "has no shape in its header");
    const std::size_t size = sizeOf(array.scalar);
    std::uint64_t expected = size * (complex ? 2 : 1);
    for (const auto part : split(shape.substr(1, shape.find(')') - 1), ",")) {
        if (trimmed(part).empty())
            continue;
        // Python 2 wrote "3L".
        const auto extent = parseInteger(trimmed(part.substr(0, part.find('L')))).value_or(-1);
        require(extent >= 0 && array.shape.size() < maxDimensions &&
                    !__builtin_mul_overflow(expected, extent, &expected),
                "has an impossible shape");
        array.shape.push_back(static_cast<std::uint64_t>(extent));
    }
    const auto data = bytes.substr(start + length);
    require(data.size() == expected,
            formatText("holds {} bytes of values, but its shape needs {}", data.size(), expected));
    array.values = data;

    for (auto value = array.values.begin(); description[1] == '>' && value != array.values.end();
         value += static_cast<std::ptrdiff_t>(size))
        std::reverse(value, value + static_cast<std::ptrdiff_t>(size));
    if (valueOf(header, "fortran_order").starts_with("True")) {
        require(!complex, "holds complex values in Fortran order; save it in C order");
        array.values = inCOrder(array);
    }
    if (complex)
        array.shape.push_back(2);
    return array;
}

std::string encodeNpy(const NpyArray& array)
{
    std::string shape;
    for (const std::uint64_t extent : array.shape)
        shape += formatText("{}, ", extent);
    std::string header =
        formatText("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}), }}",
                   sizeOf(array.scalar) == 1 ? '|' : '<', typeCodes.at(static_cast<std::size_t>(array.scalar)), shape);
    // The values start at a multiple of 64 bytes.
    header.append(63 - (header.size() + 10) % 64, ' ').push_back('\n');
    const std::string versionAndLength{1, 0, static_cast<char>(header.size() % 256),
                                       static_cast<char>(header.size() / 256)};
    return std::string(magic) + versionAndLength + header + array.values;
}

} // namespace ndtune
