#pragma once

#include "engine/base/device.h"

#include <CL/cl.h>

#include <string>

namespace ndtune {

/// The calls that describe a device. A layer passes the next layer's; everyone else uses the loader's.
struct InfoCalls {
    decltype(&clGetPlatformInfo) platform = &clGetPlatformInfo;
    decltype(&clGetDeviceInfo) device = &clGetDeviceInfo;
    decltype(&clGetKernelWorkGroupInfo) kernel = &clGetKernelWorkGroupInfo;
};

// What a driver will not tell stays zero or empty.
DeviceInfo queryDevice(cl_device_id device, const InfoCalls& calls = {});
KernelInfo queryKernel(cl_kernel kernel, cl_device_id device, const InfoCalls& calls = {});

/// 120 for OpenCL 1.2, 300 for 3.0; 0 where the device's version cannot be read.
int openClVersion(const DeviceInfo& device);

/// The build option that turns non-uniform groups on; empty where the device has none.
std::string nonUniformOption(const DeviceInfo& device);

/// Whether a program built with these options may be launched with groups that do not divide the global size.
bool allowsNonUniformGroups(const DeviceInfo& device, const std::string& buildOptions);

/// Sets the work-group batch size modifier of cl_arm_scheduling_controls. Returns OpenCL's status.
cl_int setBatchSizeModifier(cl_kernel kernel, int modifier);

} // namespace ndtune
