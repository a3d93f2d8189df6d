#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace ndtune {

inline constexpr int captureVersion = 1;

// What a capture folder holds besides its problem files.
inline constexpr const char* captureMarker = "capture.json";
inline constexpr const char* captureLogFolder = "log";
inline constexpr const char* captureDataFolder = "data";
/// For sampled problems whose source includes files from elsewhere, which a problem in the capture itself may not.
inline constexpr const char* captureIncludingFolder = "including";

/// Makes the folder a capture that only its owner can read, unless it is one. Throws InputError where it cannot, or
/// where the folder holds something else.
void prepareCaptureFolder(const std::string& folder);

/// Throws InputError unless the folder is a capture that this version can read.
void checkCaptureFolder(const std::string& folder);

/// A regular file, and no link to one.
bool isPlainFile(const std::string& path);

/// Makes a folder that only its owner can enter, unless there is one. Throws Error.
void makePrivateFolder(const std::string& path);

/// Whether this process may have a file of that size. Writing past the limit (ulimit -f) would kill it. Where not,
/// errno is set.
bool fitsFileLimit(std::uint64_t bytes);

/// Writes a file that only its owner can read, and that appears under its name only when it is complete. Throws Error.
void writePrivateFile(const std::string& path, std::string_view content);

/// A private folder in the system's place for temporary files, removed with its content.
class TemporaryFolder {
public:
    TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    const std::string& path() const { return m_path; }

private:
    std::string m_path;
};

} // namespace ndtune
