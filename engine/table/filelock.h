#pragma once

#include "engine/base/files.h"

namespace ndtune {

/// Keeps other NDTune processes and threads from replacing a file, which need not exist yet. It leaves no lock file
/// behind, and the system releases it when its holder dies. Where the file system has no locks, there is none.
class FileLock {
public:
    explicit FileLock(const std::string& path);
    ~FileLock();

private:
    Descriptor m_held;
};

} // namespace ndtune
