#include "engine/capture/folder.h"

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/format.h"
#include "engine/capture/capture.h"

#include <cerrno>
#include <cstdlib>
#include <filesystem>

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

namespace ndtune {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view draftPrefix = ".draft-";

/// Another process may be writing the marker at this moment.
bool holdsOnlyDrafts(const std::string& folder)
{
    std::error_code error;
    for (const auto& entry : fs::directory_iterator(folder, error)) {
        if (!entry.path().filename().string().starts_with(draftPrefix))
            return false;
    }
    return !error;
}

} // namespace

bool isPlainFile(const std::string& path)
{
    std::error_code error;
    return fs::is_regular_file(fs::symlink_status(path, error));
}

bool isCaptureFolder(const std::string& path)
{
    return isPlainFile(fs::path(path) / captureMarker);
}

void makePrivateFolder(const std::string& path)
{
    if (::mkdir(path.c_str(), S_IRWXU) == 0)
        return;
    const int errorNumber = errno;
    if (std::error_code error; !fs::is_directory(fs::symlink_status(path, error)))
        throw Error(formatText("cannot make the folder {}: {}", path, systemMessage(errorNumber)));
}

void prepareCaptureFolder(const std::string& folder)
{
    if (folder.empty())
        throw InputError("the capture needs a folder");
    std::error_code error;
    fs::create_directories(folder, error);
    if (error)
        throw InputError(folder, 0, "cannot be made a folder: " + error.message());
    const bool isNew = holdsOnlyDrafts(folder);
    if (!isNew && !isCaptureFolder(folder))
        throw InputError(folder, 0, "holds other files; name a new folder, an empty one or an earlier capture");
    if (!isNew)
        checkCaptureFolder(folder);
    if (::chmod(folder.c_str(), S_IRWXU) != 0)
        throw InputError(folder, 0, "cannot be made private: " + systemMessage(errno));
    try {
        if (isNew)
            writePrivateFile(fs::path(folder) / captureMarker,
                             formatText("{{\"format\": \"ndtune-capture\", \"version\": {}}}\n", captureVersion));
        makePrivateFolder(fs::path(folder) / captureLogFolder);
        makePrivateFolder(fs::path(folder) / captureDataFolder);
    } catch (const Error& failure) {
        throw InputError(failure.what());
    }
}

bool fitsFileLimit(std::uint64_t bytes)
{
    rlimit limit{};
    if (::getrlimit(RLIMIT_FSIZE, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY || bytes <= limit.rlim_cur)
        return true;
    errno = EFBIG;
    return false;
}

void writePrivateFile(const std::string& path, std::string_view content)
{
    std::string draft = fs::path(path).parent_path() / (std::string(draftPrefix) + "XXXXXX");
    const Descriptor file(::mkostemp(draft.data(), O_CLOEXEC));
    if (file && fitsFileLimit(content.size()) && writeAll(file.get(), content) &&
        ::rename(draft.c_str(), path.c_str()) == 0)
        return;
    const int errorNumber = errno;
    if (file)
        ::unlink(draft.c_str());
    throw Error(formatText("cannot write {}: {}", path, systemMessage(errorNumber)));
}

TemporaryFolder::TemporaryFolder()
{
    std::error_code error;
    const fs::path base = fs::temp_directory_path(error);
    m_path = fs::absolute(error ? "/tmp" : base) / "ndtune-XXXXXX";
    if (::mkdtemp(m_path.data()) == nullptr)
        throw Error(formatText("cannot make the folder {}: {}", m_path, systemMessage(errno)));
}

TemporaryFolder::~TemporaryFolder()
{
    std::error_code error;
    fs::remove_all(m_path, error);
}

} // namespace ndtune
