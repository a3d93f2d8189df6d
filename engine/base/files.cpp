#include "engine/base/files.h"

#include "engine/base/error.h"
#include "engine/base/filepieces.h"
#include "engine/base/format.h"

#include <atomic>
#include <cerrno>
#include <filesystem>
#include <utility>

#include <fcntl.h>
#include <iconv.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace ndtune {

namespace {

namespace fs = std::filesystem;

/// Unlike fs::canonical, this also follows a link to a file that does not exist yet.
fs::path followLinks(fs::path path)
{
    constexpr int maxLinks = 40;
    std::error_code error;
    for (int followed = 0; fs::is_symlink(path, error); ++followed) {
        if (followed == maxLinks)
            throw Error(formatText("cannot save {}: {}", path.string(), systemMessage(ELOOP)));
        path = path.parent_path() / fs::read_symlink(path, error);
    }
    return path;
}

/// Names the usual things that are mistaken for text.
void checkIsText(std::string_view bytes, const std::string& name)
{
    if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xd0\xcf\x11\xe0"))
        throw InputError(name, 0, "is a spreadsheet's workbook or an archive, not text; save it as CSV, or unpack it");
    if (bytes.starts_with("\x1f\x8b"))
        throw InputError(name, 0, "is compressed; unpack it with gunzip");
    const auto isZero = [&](std::size_t at) { return bytes[at] == '\0'; };
    if (bytes.size() >= 4 && isZero(0) == isZero(2) && isZero(1) == isZero(3) && isZero(0) != isZero(1))
        throw InputError(
            name, 1, "holds a zero byte, so it is not text, or is UTF-16 without a byte order mark; save it as UTF-8");
    if (bytes.starts_with(std::string_view("\xff\xfe\0\0", 4)))
        throw InputError(name, 0, "is UTF-32; save it as UTF-8");
}

[[noreturn]] void failToSave(const std::string& path, int errorNumber)
{
    throw Error(formatText("cannot save {}: {}", path, systemMessage(errorNumber)));
}

} // namespace

Descriptor::Descriptor(Descriptor&& other) noexcept : m_descriptor(std::exchange(other.m_descriptor, -1)) {}

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept
{
    std::swap(m_descriptor, other.m_descriptor);
    return *this;
}

Descriptor::~Descriptor()
{
    if (m_descriptor >= 0)
        ::close(m_descriptor);
}

std::string readFile(const std::string& path, std::uint64_t maxBytes)
{
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    struct stat status{};
    if (!file || ::fstat(file.get(), &status) != 0)
        throw InputError(path, 0, "cannot be read: " + systemMessage(errno));
    const auto checkSize = [&](std::uint64_t size) {
        if (size > maxBytes)
            throw InputError(path, 0, "is larger than the limit of " + formatBytes(maxBytes));
    };
    checkSize(static_cast<std::uint64_t>(status.st_size));

    std::string bytes;
    bytes.reserve(static_cast<std::size_t>(status.st_size));
    std::string block(1 << 16, '\0');
    for (;;) {
        const auto count = ::read(file.get(), block.data(), block.size());
        if (count == 0)
            return bytes;
        if (count < 0 && errno != EINTR)
            throw InputError(path, 0, "cannot be read: " + systemMessage(errno));
        if (count > 0)
            bytes.append(block, 0, static_cast<std::size_t>(count));
        checkSize(bytes.size());
    }
}

std::string decodeText(std::string bytes, const std::string& name)
{
    checkIsText(bytes, name);
    if (bytes.starts_with("\xef\xbb\xbf"))
        return bytes.substr(3);
    if (!bytes.starts_with("\xff\xfe") && !bytes.starts_with("\xfe\xff"))
        return bytes;

    const iconv_t converter = ::iconv_open("UTF-8", "UTF-16");
    if (reinterpret_cast<std::intptr_t>(converter) == -1)
        throw InputError(name, 0, "is UTF-16, which this system cannot convert; save it as UTF-8");
    std::string text(bytes.size() * 2, '\0');
    char* in = bytes.data();
    char* out = text.data();
    std::size_t inLeft = bytes.size();
    std::size_t outLeft = text.size();
    ::iconv(converter, &in, &inLeft, &out, &outLeft);
    ::iconv_close(converter);
    if (inLeft != 0)
        throw InputError(name, 0, formatText("is not valid UTF-16 at byte {}", bytes.size() - inLeft));
    text.resize(text.size() - outLeft);
    return text;
}

std::string readText(const std::string& path, std::uint64_t maxBytes)
{
    return decodeText(readFile(path, maxBytes), path);
}

bool writeAll(int descriptor, std::string_view content)
{
    while (!content.empty()) {
        const auto count = ::write(descriptor, content.data(), content.size());
        if (count < 0 && errno != EINTR)
            return false;
        if (count > 0)
            content.remove_prefix(static_cast<std::size_t>(count));
    }
    return true;
}

bool isStream(const std::string& path)
{
    // These lead to a regular file where the shell has redirected them.
    if (path == "/dev/stdout" || path == "/dev/stderr" || path.starts_with("/dev/fd/"))
        return true;
    struct stat status{};
    return ::stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

void replaceFile(const std::string& path, std::string_view content)
{
    replaceFileInPieces(path, [content](const PieceSink& write) { write(content); });
}

void replaceFileInPieces(const std::string& path, const std::function<void(const PieceSink&)>& produce,
                         const std::function<void()>& afterwards)
{
    const auto writeTo = [&](const Descriptor& file) {
        produce([&](std::string_view piece) {
            if (!writeAll(file.get(), piece))
                failToSave(path, errno);
        });
    };
    struct stat old{};
    const bool exists = ::stat(path.c_str(), &old) == 0;
    if (isStream(path)) {
        // A pipe or a terminal is written to; renaming would replace the thing itself.
        const Descriptor stream(::open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
        if (!stream)
            failToSave(path, errno);
        return writeTo(stream);
    }
    if (exists && S_ISDIR(old.st_mode))
        failToSave(path, EISDIR);
    if (exists && ::access(path.c_str(), W_OK) != 0)
        failToSave(path, errno);

    static std::atomic<unsigned> serial;
    const fs::path target = followLinks(path);
    const fs::path folder = target.has_parent_path() ? target.parent_path() : ".";
    fs::path draft;
    Descriptor file;
    do {
        draft = folder / formatText(".ndtune-{}-{}.tmp", ::getpid(), serial++);
        file = Descriptor(::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? 0600 : 0666));
    } while (!file && errno == EEXIST);
    if (!file)
        failToSave(path, errno);

    // A lock on the old file keeps nobody away from the new one.
    ::flock(file.get(), LOCK_EX | LOCK_NB);
    // Only root may give a file away; anyone else can still keep its group.
    if (exists && ::fchown(file.get(), old.st_uid, old.st_gid) != 0) {
        [[maybe_unused]] const int kept = ::fchown(file.get(), static_cast<uid_t>(-1), old.st_gid);
    }
    try {
        if (exists && ::fchmod(file.get(), old.st_mode & 07777) != 0)
            failToSave(path, errno);
        writeTo(file);
        if (::fsync(file.get()) != 0 || ::rename(draft.c_str(), target.c_str()) != 0)
            failToSave(path, errno);
    } catch (...) {
        ::unlink(draft.c_str());
        throw;
    }
    if (const Descriptor directory(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)); directory)
        ::fsync(directory.get());
    if (afterwards)
        afterwards();
    ::flock(file.get(), LOCK_UN);
}

} // namespace ndtune
