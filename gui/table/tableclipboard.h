#pragma once

namespace ndtune {

class TablePage;

/// Whole rows keep their measurements between tables; other programs get cells with tabs between them.
void copyCells(TablePage& page);
/// Rows where the text has keys, and else cells from the selection on.
void pasteCells(TablePage& page);

} // namespace ndtune
