#pragma once

#include "engine/table/layout.h"

namespace ndtune {

/// The rows of one device. ACL leaves many kernels' target at "midgard" on any Mali, so those rows belong to each
/// device of the table that has as many compute units.
struct DeviceRows {
    std::string ending; ///< "g76_MP12"; empty for keys without one
    std::string name;   ///< the rows' device, where they have one
    std::vector<std::size_t> indices;

    /// "g76_MP12", or "midgard_MP132 (NVIDIA H100)".
    std::string title() const;
};

std::vector<DeviceRows> rowsByDevice(const Table& table);

struct TablePart {
    std::string fileName; ///< made of the stem, the device and the format's suffix, and unique among the parts
    DeviceRows device;
    Table table;
};

std::vector<TablePart> splitByDevice(const Table& table, const std::string& stem);

struct Retargeting {
    TablePatch patch;
    std::size_t moved = 0;
    std::size_t copied = 0;       ///< midgard rows that another device of the table needs too
    std::size_t yielded = 0;      ///< left out, because the table has a row for the new key already
    std::string whyNeverLookedUp; ///< empty unless ACL has no such target

    std::string summary() const;
};

/// Moves one device's rows to another, both written like "g76_MP12". They lose their device name and what was
/// measured. Throws InputError for a malformed device, and Error where no row is for `from`.
Retargeting retarget(const Table& table, const std::string& from, const std::string& to);

} // namespace ndtune
