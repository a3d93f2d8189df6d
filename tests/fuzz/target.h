#pragma once

#include "engine/base/error.h"
#include "engine/base/files.h"

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>

#include <sys/mman.h>

namespace ndtune::fuzz {

/// Reads the bytes, and uses what it read. InputError is the one way out for a bad input: any other exception is a
/// finding. Each target defines it.
void read(const std::string& bytes);

inline void require(bool holds, const char* what)
{
    if (holds)
        return;
    std::fprintf(stderr, "it does not hold that %s\n", what);
    std::abort();
}

/// For a reader that takes a path.
class MemoryFile {
public:
    explicit MemoryFile(const std::string& bytes) : m_file(::memfd_create("input", MFD_CLOEXEC))
    {
        require(m_file && writeAll(m_file.get(), bytes), "the input is in a file");
    }

    std::string path() const { return "/proc/self/fd/" + std::to_string(m_file.get()); }

private:
    Descriptor m_file;
};

} // namespace ndtune::fuzz

#define NDTUNE_FUZZ_TARGET(bytes)                                                                                      \
    extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)                                  \
    {                                                                                                                  \
        try {                                                                                                          \
            ndtune::fuzz::read(std::string(data, data + size));                                                        \
        } catch (const ndtune::InputError&) {                                                                          \
        }                                                                                                              \
        return 0;                                                                                                      \
    }                                                                                                                  \
    void ndtune::fuzz::read(const std::string& bytes)
