#pragma once

#include "engine/capture/capture.h"
#include "engine/layer/objects.h"
#include "engine/table/rulelookup.h"
#include "engine/table/table.h"

#include <map>
#include <optional>
#include <set>
#include <string>

namespace ndtune::layer {

/// A launch, with what decides whether a row may serve it.
struct RowQuery {
    const std::string& kernel;
    const Geometry& geometry;
    const ProgramIdentity& identity;
    const std::string& options;
    const DeviceInfo& device;
    KernelInfo kernelInfo;
    bool anyArguments = false; ///< only a rule may serve it whose row has no arguments compiled in
};

struct RowChoice {
    RowUse use = RowUse::NoTable;
    const Row* row = nullptr; ///< with Applied and Refused; it lives as long as the chooser
    bool byRule = false;      ///< the row was measured at another size
    Size3 lws = driverChoice;
    int wbsm = 0;
    std::string whyRefused;
    std::string warning;               ///< worded alike for every launch with the same trouble
    std::optional<ProgramTag> program; ///< where the row has the key that an earlier release gave the launch
    bool kernelHasRule = false;        ///< whether or not it serves this size
};

/// Decides what a table means for a launch. Safe across threads.
class RowChooser {
public:
    explicit RowChooser(Table table);

    RowChoice choose(const RowQuery& launch) const;
    const Table& table() const { return m_table; }

private:
    const Row* rowOfSameProgram(const std::string& key, const std::string& device) const;
    RowChoice chooseByRule(const RowQuery& launch) const;
    std::string whyMissed(const RowQuery& launch, const std::string& key) const;

    Table m_table;
    RuleIndex m_rules;
    /// From a key without its program to the whole keys.
    std::map<std::string, std::map<std::string, ProgramTag>> m_keys;
    std::set<std::string> m_configIds;                ///< of those keys
    std::map<std::string, ProgramTag> m_rulePrograms; ///< by their text
};

} // namespace ndtune::layer
