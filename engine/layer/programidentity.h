#pragma once

#include "engine/layer/objects.h"

namespace ndtune::layer {

// A program that caches its binaries shows its source on the first run only. So that its keys stay the same, the user's
// cache folder holds the tag of the source that each binary came from. It holds hashes only.

/// `noteSource` lets a later run recognise a binary of this program that was saved while the layer was not looking.
ProgramIdentity identify(Build& build, cl_program program, cl_device_id device, bool noteSource);

/// The tag that the binary's launches have or last had in a profile. Empty where none is known. Throws Error.
std::string launchedTagOf(const std::string& binaryHash);

/// For when the program has fetched its binaries, one for each of its devices.
void rememberBinaries(Build& build, cl_program program, const unsigned char* const* binaries, std::size_t count);

/// Asks the driver for a built program's binary, which some take long over. Empty where it has none.
std::string fetchBinary(cl_program program, cl_device_id device);

} // namespace ndtune::layer
