#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace ndtune {

/// A file's bytes. Throws InputError where it cannot be read or is larger than the limit.
std::string readFile(const std::string& path, std::uint64_t maxBytes);

/// UTF-8 without a byte order mark, from UTF-8 or from UTF-16 with one. `name` is for messages.
std::string decodeText(std::string bytes, const std::string& name);

/// decodeText of readFile.
std::string readText(const std::string& path, std::uint64_t maxBytes);

/// Leaves the old content or the new, whatever happens. Keeps permissions and follows symbolic links. Throws Error.
void replaceFile(const std::string& path, std::string_view content);

/// Writes everything to a descriptor. On failure it returns false, with errno set.
bool writeAll(int descriptor, std::string_view content);

/// Closes a file descriptor when it goes.
class Descriptor {
public:
    explicit Descriptor(int descriptor = -1) : m_descriptor(descriptor) {}
    Descriptor(Descriptor&& other) noexcept;
    Descriptor& operator=(Descriptor&& other) noexcept;
    ~Descriptor();

    int get() const { return m_descriptor; }
    explicit operator bool() const { return m_descriptor >= 0; }

private:
    int m_descriptor;
};

} // namespace ndtune
