#include "engine/data/elementtype.h"

#include "engine/base/enumnames.h"
#include "engine/base/text.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

namespace ndtune {

namespace {

constexpr std::array<std::string_view, 11> scalarNames{"char", "uchar", "short", "ushort", "int",   "uint",
                                                       "long", "ulong", "half",  "float",  "double"};

/// Calls `use` with a value of the type that stores the scalar.
template <typename Use>
auto withStorage(Scalar scalar, Use use)
{
    switch (scalar) {
    case Scalar::Char:
        return use(std::int8_t{});
    case Scalar::UChar:
        return use(std::uint8_t{});
    case Scalar::Short:
        return use(std::int16_t{});
    case Scalar::UShort:
    case Scalar::Half:
        return use(std::uint16_t{});
    case Scalar::Int:
        return use(std::int32_t{});
    case Scalar::UInt:
        return use(std::uint32_t{});
    case Scalar::Long:
        return use(std::int64_t{});
    case Scalar::ULong:
        return use(std::uint64_t{});
    case Scalar::Float:
        return use(float{});
    default:
        return use(double{});
    }
}

double fromHalf(unsigned bits)
{
    const int exponent = static_cast<int>(bits >> 10 & 31);
    const unsigned fraction = bits & 1023;
    double size = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
    if (exponent == 31)
        size = fraction == 0 ? INFINITY : NAN;
    return (bits & 0x8000) != 0 ? -size : size;
}

unsigned toHalf(double value)
{
    const unsigned sign = std::signbit(value) ? 0x8000 : 0;
    const double size = std::abs(value);
    if (!(size < 65520))
        return sign | (std::isnan(value) ? 0x7e00 : 0x7c00);
    const int exponent = size < 0x1p-14 ? -14 : std::ilogb(size);
    // A fraction that rounds up to 2048 carries into the exponent, as it should.
    return sign | static_cast<unsigned>((exponent + 14) * 1024 + std::lrint(std::ldexp(size, 10 - exponent)));
}

} // namespace

std::string toString(Scalar scalar)
{
    return std::string(scalarNames.at(static_cast<std::size_t>(scalar)));
}

std::size_t sizeOf(Scalar scalar)
{
    return withStorage(scalar, [](auto stored) { return sizeof(stored); });
}

bool holdsInteger(Scalar scalar, std::int64_t value)
{
    return isFloating(scalar) || withStorage(scalar, [&]<typename Stored>(Stored) {
               if constexpr (std::is_integral_v<Stored>)
                   return std::in_range<Stored>(value);
               else
                   return true;
           });
}

double loadScalar(Scalar scalar, const char* bytes)
{
    const double value = withStorage(scalar, [&](auto stored) {
        std::memcpy(&stored, bytes, sizeof(stored));
        return static_cast<double>(stored);
    });
    return scalar == Scalar::Half ? fromHalf(static_cast<unsigned>(value)) : value;
}

void storeScalar(Scalar scalar, double value, char* bytes)
{
    if (scalar == Scalar::Half)
        value = toHalf(value);
    withStorage(scalar, [&]<typename Stored>(Stored stored) {
        using Limits = std::numeric_limits<Stored>;
        if constexpr (!std::is_integral_v<Stored>)
            stored = static_cast<Stored>(value);
        else if (value >= static_cast<double>(Limits::max()))
            stored = Limits::max();
        else if (!std::isnan(value))
            stored = static_cast<Stored>(std::max(std::rint(value), static_cast<double>(Limits::min())));
        std::memcpy(bytes, &stored, sizeof(stored));
    });
}

std::optional<ElementType> parseElementType(std::string_view name)
{
    std::string spelling(trimmed(name));
    if (spelling == "unsigned")
        spelling = "uint";
    else if (spelling.starts_with("unsigned "))
        spelling.replace(0, 9, "u");
    else if (spelling.starts_with("signed "))
        spelling.erase(0, 7);
    const auto digits = std::min(spelling.find_first_of("0123456789"), spelling.size());
    const auto scalar = valueNamed<Scalar>(scalarNames, spelling.substr(0, digits));
    const auto lanes = digits == spelling.size() ? 1 : parseInteger(spelling.substr(digits)).value_or(0);
    const bool isVector = lanes == 2 || lanes == 3 || lanes == 4 || lanes == 8 || lanes == 16;
    if (!scalar || !(isVector || lanes == 1))
        return std::nullopt;
    return ElementType{*scalar, static_cast<std::size_t>(lanes)};
}

std::string toString(const ElementType& type)
{
    return toString(type.scalar) + (type.lanes > 1 ? std::to_string(type.lanes) : "");
}

} // namespace ndtune
