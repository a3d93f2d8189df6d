#pragma once

#include "engine/capture/capture.h"
#include "engine/layer/objects.h"
#include "engine/table/table.h"

#include <set>

namespace ndtune::layer {

struct RowChoice {
    RowUse use = RowUse::NoTable;
    Size3 lws = driverChoice;
    int wbsm = 0;
    std::string whyRefused;
    std::string warning; ///< in words that suit every launch with the same trouble
};

/// Decides what a table means for a launch. Safe across threads.
class RowChooser {
public:
    explicit RowChooser(Table table);

    /// `launch` needs its key, sizes and options. `guessed` is as in ProgramIdentity.
    RowChoice choose(const CapturedLaunch& launch, bool guessed, const DeviceInfo& device,
                     const KernelInfo& kernel) const;

private:
    const Row* rowOfSameProgram(const std::string& key, const std::string& device) const;

    Table m_table;
    /// From a key without its program to the whole keys.
    std::map<std::string, std::map<std::string, ProgramTag>> m_keys;
    std::set<std::string> m_configIds; ///< of those keys
};

} // namespace ndtune::layer
