#pragma once

#include "engine/base/device.h"

#include <string>
#include <vector>

namespace ndtune {

/// What to install where there is no OpenCL device.
std::string noDeviceAdvice();

/// The device that an index or part of a name picks; for empty text the first GPU, else the first device. Throws Error
/// where there is none at all, and InputError where none matches.
std::size_t pickDevice(const std::vector<DeviceInfo>& devices, const std::string& wanted);

} // namespace ndtune
