// What is pasted or typed into the table editor.

#include "engine/table/clipboard.h"
#include "engine/table/formats.h"
#include "engine/table/query.h"
#include "tests/fuzz/target.h"

NDTUNE_FUZZ_TARGET(bytes)
{
    Table table;
    table.put({"gemm_f32_64_64_g76_MP12", {4, 2, 1}});
    selectRows(table, {bytes});
    for (int column = 0; column < columnCount; ++column) {
        try {
            table.put(withCell(table.row(0), static_cast<Column>(column), bytes));
        } catch (const InputError&) {
        }
    }
    if (const auto rows = rowsOfText(bytes))
        formatBlock(blockOfRows(*rows, formatNamed("json")));
}
