#pragma once

#include "engine/data/elementtype.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ndtune {

/// A NumPy array, little-endian and in C order.
struct NpyArray {
    Scalar scalar = Scalar::UChar;
    std::vector<std::uint64_t> shape;
    std::string values;
};

bool isNpyFile(std::string_view bytes);

/// Reads either byte order, and C or Fortran order. Throws InputError, naming `path`.
NpyArray parseNpy(std::string_view bytes, const std::string& path);
std::string encodeNpy(const NpyArray& array);

} // namespace ndtune
