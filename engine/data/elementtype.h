#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace ndtune {

enum class Scalar { Char, UChar, Short, UShort, Int, UInt, Long, ULong, Half, Float, Double };

std::string toString(Scalar scalar);
std::size_t sizeOf(Scalar scalar);

inline bool isFloating(Scalar scalar)
{
    return scalar >= Scalar::Half;
}

/// Whether an integer type holds the value. Floating types hold any.
bool holdsInteger(Scalar scalar, std::int64_t value);

double loadScalar(Scalar scalar, const char* bytes);
/// Integers are rounded and saturated.
void storeScalar(Scalar scalar, double value, char* bytes);

/// An OpenCL C scalar or vector type.
struct ElementType {
    Scalar scalar = Scalar::UChar;
    std::size_t lanes = 1;

    /// A vector of three takes the room of four.
    std::size_t storedLanes() const { return lanes == 3 ? 4 : lanes; }
    std::size_t bytes() const { return sizeOf(scalar) * storedLanes(); }
    bool operator==(const ElementType&) const = default;
};

/// Reads "float4", and a compiler's spellings such as "unsigned int".
std::optional<ElementType> parseElementType(std::string_view name);
std::string toString(const ElementType& type);

} // namespace ndtune
