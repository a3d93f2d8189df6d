#include "engine/session/devicechoice.h"

#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/text.h"

#include <algorithm>

namespace ndtune {

std::string noDeviceAdvice()
{
    return "no OpenCL device was found. Install your GPU's OpenCL driver (on Debian: nvidia-opencl-icd, "
           "intel-opencl-icd "
           "or mesa-opencl-icd), or pocl-opencl-icd to use the CPU.";
}

std::size_t pickDevice(const std::vector<DeviceInfo>& devices, const std::string& wanted)
{
    if (devices.empty())
        throw Error(noDeviceAdvice());
    const auto index = parseInteger(wanted);
    if (index && *index >= 0 && static_cast<std::size_t>(*index) < devices.size())
        return static_cast<std::size_t>(*index);
    // A small number is an index, and a large one is part of a name, like 4090.
    const bool meantAsIndex = index && *index < 100;
    const auto matches = [&](const DeviceInfo& device) {
        if (wanted.empty())
            return device.type == "GPU";
        return !meantAsIndex &&
               lowerCase(device.name + "\n" + device.platform + "\n" + device.type).find(lowerCase(wanted)) !=
                   std::string::npos;
    };
    auto found = std::ranges::find(devices, wanted, &DeviceInfo::name);
    if (found == devices.end())
        found = std::ranges::find_if(devices, matches);
    if (found != devices.end() || wanted.empty())
        return found == devices.end() ? 0 : static_cast<std::size_t>(found - devices.begin());
    std::string list;
    for (std::size_t place = 0; place < devices.size(); ++place)
        list += formatText("\n  {}: {} ({})", place, devices[place].name, devices[place].platform);
    throw InputError(formatText("no device matches {}; there are:{}", inQuotes(wanted), list));
}

} // namespace ndtune
