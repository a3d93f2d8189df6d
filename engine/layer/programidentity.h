#pragma once

#include "engine/layer/objects.h"

namespace ndtune::layer {

// A program that caches its binaries shows its source on the first run only. So that its keys stay the same, the user's
// cache folder holds the tag of the source that each binary came from. It holds hashes only.

/// `noteSource` lets a later run recognise a binary of this program that was saved while the layer was not looking.
ProgramIdentity identify(Build& build, cl_program program, cl_device_id device, bool noteSource);

/// Whether the binary's launches have, or last had in a profile, one of these tags. The caller must then refuse it, and
/// the source that the program builds in its place counts as its origin. Throws Error.
bool refusesBinary(const std::string& binaryHash, const std::vector<std::string>& tags);

/// For when the program has fetched its binaries, one for each of its devices.
void rememberBinaries(Build& build, cl_program program, const unsigned char* const* binaries, std::size_t count);

/// Asks the driver for a built program's binary, which some take long over. Empty where it has none.
std::string fetchBinary(cl_program program, cl_device_id device);

} // namespace ndtune::layer
