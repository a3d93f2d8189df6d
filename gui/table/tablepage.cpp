#include "gui/table/tablepage.h"

#include "engine/base/error.h"
#include "engine/qt/qtext.h"
#include "engine/table/clipboard.h"
#include "engine/table/dialect.h"
#include "engine/table/keyparts.h"
#include "engine/table/tabletext.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMimeData>
#include <QScopedValueRollback>
#include <QVBoxLayout>

namespace ndtune {

namespace {

/// Between tables, rows keep their measurements.
constexpr auto rowsMimeType = "application/x-ndtune-table";

} // namespace

TablePage::TablePage(std::unique_ptr<TableDocument> document, TableWorker& viewWorker)
    : m_document(std::move(document)), m_model(new TableModel(*m_document, viewWorker, this)),
      m_notices(new NoticeBar(this)), m_grid(new TableGrid(*m_model, this))
{
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_notices);
    layout->addWidget(m_grid, 1);
    setFocusProxy(m_grid);

    connect(m_document.get(), &TableDocument::stateChanged, this, &TablePage::updateStandingNotice);
    connect(m_document.get(), &TableDocument::changed, this, &TablePage::selectChange);
    connect(m_model, &TableModel::editRequested, this, [this](const QModelIndex& index, const QString& text) {
        // Typing into one of several selected cells sets them all, but for keys, which must differ.
        const auto column = static_cast<Column>(index.column());
        const bool many = column != Column::Key && m_grid->selectionModel()->isSelected(index);
        setCells(many ? m_grid->selectedRows(index.column()) : std::vector{*m_model->rowOn(index.row())}, column, text);
    });
    updateStandingNotice();
}

TablePage::~TablePage()
{
    // They refer to the document, which would go first.
    m_model->disconnect(this);
    delete m_grid;
    delete m_model;
}

void TablePage::updateStandingNotice()
{
    using enum TableDocument::Resolution;
    const auto resolve = [this](auto resolution) { return [this, resolution] { m_document->resolve(resolution); }; };
    TableNotice notice;
    if (m_document->isChangedOnDisk())
        notice = {Finding::Level::Warning,
                  tr("Another program has changed %1.").arg(m_document->name()),
                  {{tr("Combine with My Edits"), resolve(Combine)},
                   {tr("Reload"), resolve(TakeTheirs)},
                   {tr("Overwrite It"), resolve(KeepMine)}}};
    if (m_document->isReadOnly())
        notice = {Finding::Level::Note,
                  tr("%1 is read-only.").arg(m_document->name()),
                  {{tr("Edit a copy"), [this] { emit copyRequested(); }}}};
    m_notices->setStanding(notice);
}

void TablePage::selectChange(const TablePatch& patch)
{
    m_notices->dismiss();
    if (patch.layout || (m_editing && patch.onlyReplaces()))
        return;
    // After undo, redo or a removal, show where it happened.
    std::vector<std::size_t> rows;
    for (const auto& insertion : patch.inserted)
        rows.push_back(insertion.index);
    if (rows.empty() && table().size() > 0)
        rows.push_back(std::min(patch.removed.front(), table().size() - 1));
    m_grid->selectRows(std::move(rows));
}

bool TablePage::edit(const QString& name, const std::function<TablePatch()>& make)
{
    try {
        const QScopedValueRollback editing(m_editing, true);
        m_document->apply(make(), name);
        return true;
    } catch (const Error& error) {
        postError(tr("Nothing was changed: %1.").arg(toQt(error.what())));
        return false;
    }
}

void TablePage::reveal(const std::vector<std::size_t>& rows)
{
    if (RowQuery query = m_model->query(); !query.filter.empty() || query.onlyFindings) {
        query.filter.clear();
        query.onlyFindings = false;
        m_grid->setQuery(query);
    }
    m_grid->selectRows(rows);
}

bool TablePage::putRows(const std::vector<Row>& rows, const QString& name)
{
    m_grid->finishTyping();
    if (!edit(name, [&] { return patchToPut(table(), rows); }))
        return false;
    std::vector<std::size_t> places;
    for (const Row& row : rows)
        places.push_back(*table().indexOf(row.key, table().dialect() == Dialect::Json ? row.device : ""));
    m_grid->fitColumns();
    reveal(places);
    return true;
}

void TablePage::addRow(const std::string& ending)
{
    const auto neighbour = table().size() > 0 ? m_grid->currentRow().value_or(0) : std::optional<std::size_t>();
    const std::string device = neighbour ? splitEnding(table().row(*neighbour).key).device() : ending;
    Row row;
    for (int number = 1; row.key.empty() || table().indexOf(row.key, ""); ++number)
        row.key = "kernel_" + std::to_string(number) + (device.empty() ? "" : "_" + device);
    if (putRows({row}, tr("Add Row")) && m_grid->currentRow() == table().size() - 1) {
        m_grid->setCurrentIndex(m_grid->currentIndex());
        m_grid->edit(m_grid->currentIndex());
    }
}

void TablePage::deleteRows()
{
    const auto rows = m_grid->selectedRows();
    edit(tr("Delete %1").arg(toQt(countOf(rows.size(), "Row"))), [&] { return patchToRemove(table(), rows); });
}

void TablePage::setCells(const std::vector<std::size_t>& rows, Column column, const QString& text)
{
    edit(tr("Set %1").arg(infoOf(column).title), [&] {
        PatchBuilder builder(table());
        for (const std::size_t row : rows)
            builder.setCell(row, column, text.toStdString());
        return builder.patch();
    });
}

void TablePage::copy() const
{
    const auto places = m_grid->selectedRows();
    if (places.empty())
        return;
    const auto shown = m_grid->shownColumns();
    std::vector<int> columns;
    std::ranges::copy_if(shown, std::back_inserter(columns),
                         [&](int column) { return !m_grid->selectedLines(column).empty(); });
    auto* data = new QMimeData;
    if (columns == shown) {
        std::vector<Row> rows;
        Table::Entries entries;
        for (const std::size_t place : places) {
            rows.push_back(table().row(place));
            entries.push_back(table().entries()[place]);
        }
        data->setText(toQt(formatBlock(blockOfRows(rows, table().dialect()))));
        data->setData(rowsMimeType,
                      QByteArray::fromStdString(formatTable(Table(cleanLayout(table().dialect()), entries))));
    } else {
        CellBlock block;
        for (const std::size_t place : places) {
            auto& cells = block.emplace_back();
            for (const int column : columns)
                cells.push_back(cellText(table().row(place), static_cast<Column>(column)));
        }
        std::string text = formatBlock(block);
        text.pop_back();
        data->setText(toQt(text));
    }
    QGuiApplication::clipboard()->setMimeData(data);
}

void TablePage::paste()
{
    const QMimeData* data = QGuiApplication::clipboard()->mimeData();
    if (!data || !data->hasText())
        return;
    const std::string text = data->text().toStdString();
    std::optional<std::vector<Row>> rows;
    const bool read = edit(tr("Paste"), [&] {
        rows = data->hasFormat(rowsMimeType)
                   ? parseTable(data->data(rowsMimeType).toStdString(), "the clipboard").table.rowsInEffect()
                   : rowsOfText(text);
        return rows ? TablePatch() : patchToPasteCells(text);
    });
    const std::size_t before = table().size();
    if (!read || !rows || !putRows(*rows, tr("Paste")))
        return;
    Losses losses;
    for (const Row& row : *rows)
        losses.add(row, table().dialect());
    QStringList said;
    if (const std::size_t replaced = rows->size() - (table().size() - before); replaced > 0)
        said << tr("The paste replaced %1 with the same key.").arg(toQt(countOf(replaced)));
    for (const auto& loss : losses.phrases())
        said << tr("It dropped %1.").arg(toQt(loss));
    post({Finding::Level::Note, said.join(' ')});
}

TablePatch TablePage::patchToPasteCells(const std::string& text) const
{
    const CellBlock block = parseBlock(text);
    const auto lines = m_grid->selectedLines();
    if (!m_model->isCurrent() || lines.empty())
        throw InputError("the text has no rows of the form key;x;y;z, and no cell is selected to paste it into");
    PatchBuilder builder(table());
    auto columns = m_grid->shownColumns();
    if (block.size() == 1 && block[0].size() == 1) {
        for (const int column : columns) {
            for (const std::size_t row : m_grid->selectedRows(column))
                builder.setCell(row, static_cast<Column>(column), block[0][0]);
        }
        return builder.patch();
    }
    const auto isSelected = [&](int column) {
        return m_grid->selectionModel()->isSelected(m_model->index(lines[0], column));
    };
    columns.erase(columns.begin(), std::ranges::find_if(columns, isSelected));
    int line = lines[0];
    for (const auto& cells : block) {
        while (line < m_model->rowCount() && !m_model->rowOn(line))
            ++line;
        const auto row = m_model->rowOn(line++);
        if (!row || cells.size() > columns.size())
            throw InputError("the pasted cells reach beyond the table");
        for (std::size_t place = 0; place < cells.size(); ++place)
            builder.setCell(*row, static_cast<Column>(columns[place]), cells[place]);
    }
    return builder.patch();
}

void TablePage::findNext(const TextReplacement& replacement)
{
    if (replacement.find.empty() && !replacement.wholeCell)
        return;
    const int lines = m_model->rowCount();
    for (int step = 1; step <= lines; ++step) {
        const int line = (m_grid->currentIndex().row() + step) % lines;
        const auto row = m_model->rowOn(line);
        if (row && replaceIn(cellText(m_model->table().row(*row), replacement.column), replacement)) {
            m_notices->dismiss();
            const int column = static_cast<int>(replacement.column);
            m_grid->selectionModel()->setCurrentIndex(m_model->index(line, m_grid->isColumnHidden(column) ? 0 : column),
                                                      QItemSelectionModel::ClearAndSelect);
            return;
        }
    }
    post({Finding::Level::Note,
          tr("No row that shows has '%1' in %2.").arg(toQt(replacement.find), infoOf(replacement.column).title)});
}

void TablePage::replaceOne(const TextReplacement& replacement)
{
    const auto row = m_grid->currentRow();
    if (!row || edit(tr("Replace"), [&] { return patchToReplaceText(table(), {*row}, replacement); }))
        findNext(replacement);
}

void TablePage::replaceAll(const TextReplacement& replacement)
{
    std::size_t changed = 0;
    const bool done = edit(tr("Replace All"), [&] {
        const RowQuery shown{m_model->query().filter, m_model->query().onlyFindings};
        auto patch = patchToReplaceText(table(), selectRows(table(), shown, m_model->context()).indices, replacement);
        changed = patch.inserted.size();
        return patch;
    });
    if (done)
        post({Finding::Level::Note, tr("Replaced text in %1.").arg(toQt(countOf(changed)))});
}

} // namespace ndtune
