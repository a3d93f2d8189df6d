#pragma once

#include "engine/base/aclrelease.h"
#include "engine/base/device.h"
#include "engine/table/contents.h"
#include "engine/table/finding.h"
#include "engine/table/table.h"

#include <map>

namespace ndtune {

struct TableLinks;

/// A kernel that we have the source of, at one size.
struct KnownKernel {
    std::string configId;
    std::string sourceHash;    ///< empty where unknown
    Size3 gws{};               ///< zeros where unknown
    Values parameters;         ///< those that the hash and the global size are for
    bool padded = false;       ///< its global size may be rounded up to whole groups
    std::string argumentsHash; ///< empty where unknown
};

/// What rows are checked against.
class CheckContext {
public:
    std::optional<DeviceInfo> device;
    std::shared_ptr<const TableLinks> links; ///< from readLinks; may be null
    ProgramHashes programHashes;             ///< of another cache, whose release is to load this one

    void setKernels(const std::vector<KnownKernel>& kernels);
    /// The kernel that a key is for, or null.
    const KnownKernel* kernelOf(std::string_view key) const;

private:
    std::map<std::string, KnownKernel, std::less<>> m_kernels;
};

/// Duplicates, partial zeros, sizes above the device's limits or in need of non-uniform groups, stale rows, and rows
/// that the application would not use. The gravest comes first.
std::vector<Finding> checkRow(const Table& table, std::size_t index, const CheckContext& context);

} // namespace ndtune
