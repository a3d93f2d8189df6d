#pragma once

#include <string>

namespace ndtune {

enum class FileKind {
    Folder, ///< a capture, if anything
    Problem,
    T1Problem,
    RecordedSpace,
    Journal,
    PeerResults, ///< another tuner's
    KernelSource,
    Picture,
    OtherCsv, ///< named like a recorded space but without its column of times, as an ACL table is
    Other,    ///< such as a JSON or binary table, a problem file with another ending, or a file that cannot be read
};

/// Judged by the file's name and its first 64 KiB. It never throws, and never reads from a pipe.
FileKind fileKind(const std::string& path);

} // namespace ndtune
