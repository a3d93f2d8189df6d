#include "engine/base/standardstreams.h"

#include <initializer_list>

#include <fcntl.h>
#include <unistd.h>

namespace ndtune {

void reserveStandardDescriptors()
{
    // `open` returns the lowest free number.
    for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (::fcntl(descriptor, F_GETFD) < 0 &&
            ::open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY) < 0)
            return;
    }
}

} // namespace ndtune
