#pragma once

#include "engine/table/row.h"

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ndtune {

class Table;

// The C header repeats these rules in C (cheaderrules.cpp), and a test compares the two.

/// Whether the key is one of those that a SizeRule's pattern stands for.
bool matchesKeyPattern(std::string_view pattern, std::string_view key);

/// Whether the row's kernel is rewritten with arguments compiled in, and so serves only their values.
bool hasConstantArguments(const Row& row);

/// Whether the row's kernel is rewritten to ignore the work-items past the global size, so that its local size suits
/// any.
bool takesAnyGlobalSize(const Row& row);

/// The rewritten kernels that the user of a rule can launch.
enum class UsableRewrites { None, WithoutConstants, All };

/// The rows of a table that have a rule. It holds copies of them.
class RuleIndex {
public:
    RuleIndex() = default;
    explicit RuleIndex(const Table& table);

    /// Of the rows whose rule covers the key and the global size, the one that was measured at the nearest size.
    /// Where that size has several, with different rewrites, it is the fastest whose local size needs no fitting.
    const Row* find(std::string_view key, std::string_view deviceName, const Size3& gws,
                    UsableRewrites usable = UsableRewrites::None) const;
    /// Whether a rule has that key, whatever its range.
    bool covers(std::string_view key) const;
    bool empty() const { return m_rows.empty(); }

private:
    /// By their pattern without its numbers, which a key that matches has too.
    std::map<std::string, std::vector<Row>, std::less<>> m_rows;
};

/// The local size that a row with a rule gives at another global size. It has no more work-items than the row's, and
/// divides the global size unless `anyGlobalSize` or the row's rewrite says that it need not. Nothing where the launch
/// should stay as it is.
std::optional<Size3> localSizeByRule(const Row& row, const Size3& gws, bool anyGlobalSize = false);

} // namespace ndtune
