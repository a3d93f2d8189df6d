#pragma once

#include "engine/table/row.h"

#include <string>
#include <vector>

namespace ndtune {

enum class Dialect { Acl, AclHeader, AclWbsm, Json };

/// A tuning table. A plain value: copies are independent, and const use is safe across threads.
class Table {
public:
    explicit Table(Dialect dialect = Dialect::Json);

    Dialect dialect() const;

    /// The row in effect for a key on the device of that name, or null.
    const Row* find(const std::string& key, const std::string& deviceName) const;

    /// Without the duplicates that an earlier row hides.
    std::vector<Row> rowsInEffect() const;

    /// Replaces the row in effect for the row's key and device, or adds the row.
    void put(const Row& row);
};

} // namespace ndtune
