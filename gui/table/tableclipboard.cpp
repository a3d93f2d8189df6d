#include "gui/table/tableclipboard.h"

#include "engine/base/error.h"
#include "engine/qt/qtext.h"
#include "engine/table/clipboard.h"
#include "engine/table/formats.h"
#include "engine/table/limits.h"
#include "gui/table/tablepage.h"

#include <QByteArray>
#include <QClipboard>
#include <QGuiApplication>
#include <QMimeData>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

namespace ndtune {
namespace {

constexpr auto rowsMimeType = "application/x-ndtune-table";

TablePatch patchToPasteCells(const TablePage& page, const std::string& text)
{
    const CellBlock block = parseBlock(text);
    const auto lines = page.grid().selectedLines();
    if (!page.model().isCurrent() || lines.empty())
        throw InputError("the text has no rows of the form key;x;y;z, and no cell is selected to paste it into");
    PatchBuilder builder(page.table());
    auto columns = page.grid().shownColumns();
    if (block.size() == 1 && block[0].size() == 1) {
        for (const int column : columns) {
            for (const std::size_t row : page.grid().selectedRows(column))
                builder.setCell(row, static_cast<Column>(column), block[0][0]);
        }
        return builder.patch();
    }
    const auto isSelected = [&](int column) {
        return page.grid().selectionModel()->isSelected(page.model().index(lines[0], column));
    };
    columns.erase(columns.begin(), std::ranges::find_if(columns, isSelected));
    int line = lines[0];
    for (const auto& cells : block) {
        while (line < page.model().rowCount() && !page.model().rowOn(line))
            ++line;
        const auto row = page.model().rowOn(line++);
        if (!row || cells.size() > columns.size())
            throw InputError("the pasted cells reach beyond the table");
        for (std::size_t place = 0; place < cells.size(); ++place)
            builder.setCell(*row, static_cast<Column>(columns[place]), cells[place]);
    }
    return builder.patch();
}

} // namespace

void copyCells(TablePage& page)
{
    const auto places = page.grid().selectedRows();
    if (places.empty())
        return;
    const auto shown = page.grid().shownColumns();
    std::vector<int> columns;
    std::ranges::copy_if(shown, std::back_inserter(columns),
                         [&](int column) { return !page.grid().selectedLines(column).empty(); });
    auto* data = new QMimeData;
    if (columns == shown) {
        std::vector<Row> rows;
        Table::Entries entries;
        for (const std::size_t place : places) {
            rows.push_back(page.table().row(place));
            entries.push_back(page.table().entries()[place]);
        }
        data->setText(toQt(formatBlock(blockOfRows(rows, page.table().format()))));
        data->setData(rowsMimeType,
                      QByteArray::fromStdString(formatTable(Table(page.table().format().freshLayout(), entries))));
    } else {
        CellBlock block;
        for (const std::size_t place : places) {
            auto& cells = block.emplace_back();
            for (const int column : columns)
                cells.push_back(cellText(page.table().row(place), static_cast<Column>(column)));
        }
        std::string text = formatBlock(block);
        text.pop_back();
        data->setText(toQt(text));
    }
    QGuiApplication::clipboard()->setMimeData(data);
}

void pasteCells(TablePage& page)
{
    const QMimeData* data = QGuiApplication::clipboard()->mimeData();
    if (!data || !data->hasText())
        return;
    const std::string text = data->text().toStdString();
    std::optional<std::vector<Row>> rows;
    const bool read = page.edit(TablePage::tr("Paste"), [&] {
        rows = data->hasFormat(rowsMimeType)
                   ? parseTable(data->data(rowsMimeType).toStdString(), "the clipboard").table.rowsInEffect()
                   : rowsOfText(text);
        return rows ? TablePatch() : patchToPasteCells(page, text);
    });
    const std::size_t before = page.table().size();
    if (!read || !rows || !page.putRows(*rows, TablePage::tr("Paste")))
        return;
    Losses losses;
    for (const Row& row : *rows)
        losses.add(row, page.table().format().fields);
    QStringList said;
    if (const std::size_t replaced = rows->size() - (page.table().size() - before); replaced > 0)
        said << TablePage::tr("The paste replaced %1 with the same key.").arg(toQt(countOf(replaced)));
    for (const auto& loss : losses.phrases())
        said << TablePage::tr("It dropped %1.").arg(toQt(loss));
    page.post({Finding::Level::Note, said.join(' ')});
}

} // namespace ndtune
