// Debian 13 built the library against newer C and C++ runtimes. These are what Debian 12's lack.

#include <cstdlib>
#include <exception>
#include <iostream>

#if !__GLIBC_PREREQ(2, 38)
extern "C" long __isoc23_strtol(const char* text, char** end, int base)
{
    return std::strtol(text, end, base);
}
#endif

#if _GLIBCXX_RELEASE < 13
extern "C" void __cxa_call_terminate(void*)
{
    std::terminate();
}

namespace std {
void ios_base_library_init() {}
} // namespace std
#endif
