#pragma once

namespace ndtune {

/// Call first in main. Where descriptor 0, 1 or 2 is closed, the next file or socket would get its number, and messages
/// would be written into it. This occupies them with descriptors on which reading and writing still fail.
void reserveStandardDescriptors();

} // namespace ndtune
