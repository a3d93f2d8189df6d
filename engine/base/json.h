#pragma once

#include "engine/base/device.h"
#include "engine/base/value.h"

#include <nlohmann/json_fwd.hpp>

#include <string>
#include <string_view>

namespace ndtune {

/// Include <nlohmann/json.hpp> to use one, and only in source files: it costs seconds.
using Json = nlohmann::ordered_json;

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
