#pragma once

#include "engine/base/device.h"
#include "engine/base/value.h"

#include <nlohmann/json_fwd.hpp>

#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ndtune {

template <typename Type, typename = void>
struct JsonConversion : nlohmann::adl_serializer<Type> {};

/// The library casts any number to an integer, also one that does not fit. This throws its exception instead.
template <std::integral Integer>
    requires(sizeof(Integer) > 1)
struct JsonConversion<Integer> : nlohmann::adl_serializer<Integer> {
    template <typename AnyJson>
    static void from_json(const AnyJson& json, Integer& value) // NOLINT(readability-identifier-naming)
    {
        using Limits = std::numeric_limits<Integer>;
        bool fits = true;
        if (const auto* real = json.template get_ptr<const double*>())
            fits = *real >= static_cast<double>(Limits::min()) && *real < std::ldexp(1.0, Limits::digits);
        else if (const auto* natural = json.template get_ptr<const std::uint64_t*>())
            fits = std::in_range<Integer>(*natural);
        else if (const auto* whole = json.template get_ptr<const std::int64_t*>())
            fits = std::in_range<Integer>(*whole);
        if (!fits)
            throw AnyJson::out_of_range::create(406, "the number " + json.dump() + " is out of range", nullptr);
        nlohmann::adl_serializer<Integer>::from_json(json, value);
    }
};

/// Keeps the order of keys. Include <nlohmann/json.hpp> to use one, and only in source files: it costs seconds.
using Json = nlohmann::basic_json<nlohmann::ordered_map, std::vector, std::string, bool, std::int64_t, std::uint64_t,
                                  double, std::allocator, JsonConversion>;

inline constexpr int maxJsonDepth = 64;

/// Throws InputError with the file and line. `firstLine` is where the text starts in that file.
Json parseJson(std::string_view text, const std::string& file, std::size_t firstLine = 1);

/// One line when `indent` is negative. Bytes that are not UTF-8 become replacement characters.
std::string dumpJson(const Json& json, int indent = -1);

Json toJson(const Value& value);
Json toJson(const Values& values);
Json toJson(const DeviceInfo& device);
Json toJson(const KernelInfo& kernel);

// These throw InputError without a place, or one of nlohmann's exceptions, for the caller to give a file and line.
Size3 sizeFromJson(const Json& json);
Value valueFromJson(const Json& json);
Values valuesFromJson(const Json& json);
DeviceInfo deviceFromJson(const Json& json);
KernelInfo kernelFromJson(const Json& json);

} // namespace ndtune
