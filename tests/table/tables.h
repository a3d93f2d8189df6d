#pragma once

#include "engine/table/formats.h"
#include "engine/table/json/jsontext.h"

#include <ostream>

namespace ndtune {

inline void PrintTo(const Row& row, std::ostream* stream)
{
    std::string text;
    appendJsonRow(text, row);
    *stream << text;
}

} // namespace ndtune

namespace ndtune::test {

/// Throws InputError, as reading the file t.csv would.
inline Table tableOf(const std::string& bytes)
{
    ParsedTable parsed = parseTable(bytes, "t.csv");
    parsed.throwFirstError("t.csv");
    return parsed.table;
}

/// The rows in effect, as "a=4,2,1 b=8,1,1w2".
inline std::string brief(const Table& table)
{
    std::string text;
    for (const Row& row : table.rowsInEffect()) {
        const std::string size = toString(row.lws);
        text += (text.empty() ? "" : " ") + row.key + "=" + size.substr(1, size.size() - 2);
        text += row.wbsm != 0 ? "w" + std::to_string(row.wbsm) : "";
    }
    return text;
}

inline Row measuredRow(const std::string& key = "blur_f32_64_64_midgard_MP2", const std::string& device = "cpu")
{
    return {key,         {8, 4, 1}, -1,    {{"TILE", std::int64_t{2}}, {"FAST", true}, {"GAIN", 2.0}, {"KIND", "a\"b"}},
            {64, 64, 1}, device,    "3.1", "0123abcd",
            0.125,       0.3,       true,  true,
            true};
}

} // namespace ndtune::test
