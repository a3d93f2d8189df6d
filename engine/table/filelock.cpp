#include "engine/table/filelock.h"

#include <cerrno>
#include <filesystem>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

namespace ndtune {

namespace {

namespace fs = std::filesystem;

/// The folder in which the file will appear, which a symbolic link may name.
fs::path folderOfNewFile(fs::path path)
{
    std::error_code error;
    for (int links = 0; links < 40 && fs::is_symlink(path, error); ++links)
        path = path.parent_path() / fs::read_symlink(path, error);
    return path.has_parent_path() ? path.parent_path() : ".";
}

bool lock(const Descriptor& file)
{
    while (file && ::flock(file.get(), LOCK_EX) != 0) {
        if (errno != EINTR)
            return false;
    }
    return static_cast<bool>(file);
}

} // namespace

FileLock::FileLock(const std::string& path)
{
    // The holder before us replaces or creates the file, so after each wait we may hold the wrong thing.
    for (;;) {
        struct stat now{};
        const bool existed = ::stat(path.c_str(), &now) == 0;
        if (existed && !S_ISREG(now.st_mode))
            return;
        // NFS locks only what is open for writing.
        Descriptor file(existed ? ::open(path.c_str(), O_RDWR | O_CLOEXEC)
                                : ::open(folderOfNewFile(path).c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
        // What cannot be opened cannot be saved either, and the save says why.
        if (!lock(file))
            return;
        struct stat held{};
        const bool exists = ::stat(path.c_str(), &now) == 0;
        if (existed ? exists && ::fstat(file.get(), &held) == 0 && held.st_ino == now.st_ino : !exists) {
            m_held = std::move(file);
            return;
        }
        ::flock(file.get(), LOCK_UN);
    }
}

FileLock::~FileLock()
{
    // Closing is not enough where the program has forked in the meantime.
    if (m_held)
        ::flock(m_held.get(), LOCK_UN);
}

} // namespace ndtune
