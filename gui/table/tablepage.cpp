#include "gui/table/tablepage.h"

#include "engine/base/error.h"
#include "engine/qt/qtext.h"
#include "engine/table/format.h"
#include "engine/table/globalkey.h"
#include "engine/table/keyparts.h"
#include "engine/table/limits.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMimeData>
#include <QModelIndex>
#include <QScopedValueRollback>
#include <QVBoxLayout>

#include <algorithm>
#include <optional>
#include <utility>

namespace ndtune {

namespace {

Row placeholderRow(const Table& table, const std::string& ending)
{
    Row row;
    for (int number = 1; row.key.empty() || table.indexOf(row.key, ""); ++number)
        row.key = "kernel_" + std::to_string(number) + (ending.empty() ? "" : "_" + ending);
    return row;
}

/// The row's kernel at a global size that has no row, since only MNN and TNN can name their kernels.
Row atFreeGlobalSize(const Table& table, Row row)
{
    GlobalKey key = GlobalKey::parse(row.key).value_or(GlobalKey{row.key, {0, 1}});
    while (table.indexOf(row.key, row.device)) {
        ++key.gws.front();
        row.key = key.text();
    }
    return row;
}

} // namespace

TablePage::TablePage(TableDocument& document)
    : m_document(&document), m_model(new TableModel(*m_document, this)), m_notices(new NoticeBar(this)),
      m_grid(new TableGrid(*m_model, this))
{
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_notices);
    layout->addWidget(m_grid, 1);
    setFocusProxy(m_grid);

    connect(m_document, &TableDocument::stateChanged, this, &TablePage::updateStandingNotice);
    connect(m_document, &TableDocument::changed, this, &TablePage::selectChange);
    connect(m_document, &TableDocument::rowsPut, this, [this](const std::vector<std::size_t>& places) {
        m_grid->fitColumns();
        reveal(places);
    });
    connect(m_document, &TableDocument::contextChanged, this, [this, wasLinked = bool(document.links())]() mutable {
        if (!m_document->links() || std::exchange(wasLinked, true))
            return;
        selectCostliest();
        if (isVisible())
            m_grid->setFocus();
    });
    connect(m_model, &TableModel::editRequested, this, [this](const QModelIndex& index, const QString& text) {
        // Typing into one of several selected cells sets them all, but for keys, which must differ.
        const auto column = static_cast<Column>(index.column());
        const bool many = column != Column::Key && m_grid->selectionModel()->isSelected(index);
        setCells(many ? m_grid->selectedRows(index.column()) : std::vector{*m_model->rowOn(index.row())}, column, text);
    });
    updateStandingNotice();
}

void TablePage::selectCostliest()
{
    if (const auto top = m_model->rowOn(0); top && m_model->isCurrent() && m_model->query().sortBy == Column::Share)
        m_grid->selectRows({*top});
}

void TablePage::updateStandingNotice()
{
    using enum TableDocument::Resolution;
    const auto resolve = [this](auto resolution) { return [this, resolution] { m_document->resolve(resolution); }; };
    Message notice = m_comparison;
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

void TablePage::setComparison(const Message& notice)
{
    m_comparison = notice;
    updateStandingNotice();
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

void TablePage::editOnWorker(const std::shared_ptr<const Table>& table, const QString& name,
                             std::function<PreparedEdit()> prepare)
{
    const auto apply = [this, table, name](const PreparedEdit& prepared) {
        if (m_document->table() != table)
            postError(tr("The table changed in the meantime, so nothing was done. Please try again."));
        else if (edit(name, [&] { return prepared.patch; }))
            post({Finding::Level::Note, prepared.report});
    };
    m_document->runJob(this, std::move(prepare), apply, [this](const QString& cause) { postError(cause); });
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
    try {
        m_document->putRows(rows, name);
        return true;
    } catch (const Error& error) {
        postError(tr("Nothing was changed: %1.").arg(toQt(error.what())));
        return false;
    }
}

void TablePage::addRow(const std::string& ending)
{
    const Row* neighbour = table().size() > 0 ? &table().row(m_grid->currentRow().value_or(0)) : nullptr;
    if (!table().format().takesOurKeys && !neighbour)
        return postError(tr("Only %1 can make this file's first row.").arg(toQt(table().format().application)));
    const Row row = table().format().takesOurKeys
                        ? placeholderRow(table(), neighbour ? splitEnding(neighbour->key).device() : ending)
                        : atFreeGlobalSize(table(), *neighbour);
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

} // namespace ndtune
