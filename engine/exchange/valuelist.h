#pragma once

#include <map>
#include <string>
#include <vector>

namespace ndtune {

/// A CSV file of settings or of configurations, one a row, such as the shape and config lists of ACL's GEMM tuner.
struct ValueList {
    static constexpr std::size_t maxRows = 100'000;

    struct Row {
        std::size_t line = 0;
        std::map<std::string, std::string> values;
    };

    std::vector<Row> rows;
    std::vector<std::string> notes; ///< for the lines that are passed over, comments and blank lines apart
};

/// A header may name any of `names`. Without one, the columns are `columns`, of which the last may be left out.
/// Throws InputError, also for a file without rows.
ValueList readValueList(const std::string& path, const std::vector<std::string>& columns,
                        const std::vector<std::string>& names);

} // namespace ndtune
