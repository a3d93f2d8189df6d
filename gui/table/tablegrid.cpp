#include "gui/table/tablegrid.h"

#include "engine/table/layout.h"
#include "gui/table/celldelegate.h"

#include <QAbstractItemDelegate>
#include <QHeaderView>
#include <QItemSelection>
#include <QItemSelectionModel>
#include <QLineEdit>
#include <QModelIndex>
#include <QPaintEvent>
#include <QPainter>
#include <QPalette>
#include <QPoint>
#include <QResizeEvent>
#include <QScrollBar>
#include <QWidget>

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

namespace ndtune {

namespace {

/// Finding more than these again after a reset would stall the window.
constexpr std::size_t maxFollowedRows = 20'000;
/// Qt takes quadratic time over scattered ranges.
constexpr int maxSelectedRanges = 2000;

} // namespace

TableGrid::TableGrid(TableModel& model, QWidget* parent) : QTableView(parent), m_model(model), m_columns(*this, model)
{
    setItemDelegate(new CellDelegate(this));
    setObjectName("tableGrid");
    setAccessibleName(tr("Tuning table"));
    setWordWrap(false);
    setTextElideMode(Qt::ElideRight);
    setAlternatingRowColors(true);
    setShowGrid(false);
    setIconSize({14, 14});
    setTabKeyNavigation(false);
    setHorizontalScrollMode(ScrollPerPixel);
    setMinimumHeight(3 * fontMetrics().height());
    verticalHeader()->setMinimumSectionSize(1);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 5);
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    verticalHeader()->setHighlightSections(false);
    // Only now, since each of the settings above would visit every row.
    setModel(&model);

    QHeaderView* header = horizontalHeader();
    header->moveSection(TableModel::checkColumn, static_cast<int>(Column::Kernel));
    header->moveSection(header->visualIndex(TableModel::diffColumn), static_cast<int>(Column::Parameters));
    header->moveSection(header->visualIndex(static_cast<int>(Column::Share)), 1);
    // To paint a title, a header asks whether its whole column is selected, which takes a visit to every row.
    for (QHeaderView* each : {header, verticalHeader()})
        each->setSelectionModel(new QItemSelectionModel(&model, this));
    header->setHighlightSections(false);
    header->setSectionsMovable(true);
    header->setResizeContentsPrecision(100);
    header->setContextMenuPolicy(Qt::CustomContextMenu);
    // A click on a title sorts, and does not select the column.
    disconnect(header, SIGNAL(sectionPressed(int)), this, nullptr);
    disconnect(header, SIGNAL(sectionEntered(int)), this, nullptr);
    connect(header, &QHeaderView::sectionClicked, this, &TableGrid::sortByClick);
    connect(header, &QWidget::customContextMenuRequested, this,
            [this](const QPoint& position) { m_columns.showMenu(position); });

    connect(this, &QTableView::clicked, this, [this](const QModelIndex& index) {
        if (!m_model.rowOn(index.row()))
            m_model.toggleGroup(index.row());
    });
    connect(&model, &TableModel::problemsCounted, this, &TableGrid::fitColumns);
    connect(&model, &TableModel::modelAboutToBeReset, this, &TableGrid::rememberView);
    connect(&model, &TableModel::modelReset, this, &TableGrid::restoreView);
    fitColumns();
}

void TableGrid::rememberView()
{
    m_scroll = verticalScrollBar()->value();
    m_selectionWasInView = viewport()->rect().intersects(visualRect(currentIndex()));
    if (const auto lines = selectedLines(); lines.size() <= maxFollowedRows) {
        for (const int line : lines)
            m_wasSelected.push_back(m_model.table().entries()[*m_model.rowOn(line)]);
    }
}

void TableGrid::restoreView()
{
    const RowQuery& query = m_model.query();
    horizontalHeader()->setSortIndicatorShown(query.sortBy.has_value());
    horizontalHeader()->setSortIndicator(query.sortBy ? static_cast<int>(*query.sortBy) : -1,
                                         query.descending ? Qt::DescendingOrder : Qt::AscendingOrder);
    fitColumns();
    updateGeometries();
    verticalScrollBar()->setValue(m_scroll);
    std::vector<std::size_t> rows;
    for (const auto& entry : std::exchange(m_wasSelected, {})) {
        if (const auto place = m_model.table().indexOf(entry->row.key, entry->row.device))
            rows.push_back(*place);
    }
    if (m_toSelect) {
        applySelection();
    } else if (!rows.empty()) {
        select(rows);
        if (m_selectionWasInView)
            scrollTo(currentIndex());
    }
}

void TableGrid::setQuery(const RowQuery& query)
{
    finishTyping();
    // By place, which also tells a duplicate from the row that hides it.
    if (m_model.isCurrent())
        m_toSelect = selectedRows();
    m_model.setQuery(query);
}

void TableGrid::sortByClick(int column)
{
    // Up, then down, then the file's order.
    RowQuery query = m_model.query();
    const bool again = query.sortBy == static_cast<Column>(column);
    const bool unsorted = column >= TableModel::diffColumn || (again && query.descending);
    query.sortBy = unsorted ? std::nullopt : std::optional(static_cast<Column>(column));
    query.descending = again && !unsorted;
    setQuery(query);
}

void TableGrid::resizeEvent(QResizeEvent* event)
{
    QTableView::resizeEvent(event);
    if (event->size().width() != event->oldSize().width())
        fitColumns();
}

std::vector<int> TableGrid::shownColumns() const
{
    std::vector<int> columns;
    for (int place = 0; place <= TableModel::checkColumn; ++place) {
        const int column = horizontalHeader()->logicalIndex(place);
        if (column < TableModel::diffColumn && !isColumnHidden(column))
            columns.push_back(column);
    }
    return columns;
}

std::vector<int> TableGrid::selectedLines(std::optional<int> column) const
{
    // By ranges: a list of a million rows' indices would take seconds.
    std::vector<std::pair<int, int>> ranges;
    for (const auto& range : selectionModel()->selection()) {
        if (!column || (range.left() <= *column && *column <= range.right()))
            ranges.emplace_back(range.top(), range.bottom());
    }
    std::ranges::sort(ranges);
    std::vector<int> lines;
    int line = 0;
    for (const auto& [top, bottom] : ranges) {
        for (line = std::max(line, top); line <= bottom; ++line) {
            if (m_model.rowOn(line))
                lines.push_back(line);
        }
    }
    return lines;
}

std::vector<std::size_t> TableGrid::selectedRows(std::optional<int> column) const
{
    std::vector<std::size_t> rows;
    for (const int line : m_model.isCurrent() ? selectedLines(column) : std::vector<int>())
        rows.push_back(*m_model.rowOn(line));
    return rows;
}

std::optional<std::size_t> TableGrid::currentRow() const
{
    return m_model.isCurrent() ? m_model.rowOn(currentIndex().row()) : std::nullopt;
}

void TableGrid::selectRows(std::vector<std::size_t> rows)
{
    m_toSelect = std::move(rows);
    applySelection();
}

void TableGrid::applySelection()
{
    if (!m_toSelect || !m_model.isCurrent())
        return;
    select(*std::exchange(m_toSelect, std::nullopt));
    if (selectionModel()->hasSelection())
        scrollTo(currentIndex());
}

void TableGrid::select(const std::vector<std::size_t>& rows)
{
    const std::vector<int> lines = m_model.linesOf(rows);
    QItemSelection selection;
    for (std::size_t first = 0, end = 0; first < lines.size() && selection.size() < maxSelectedRanges; first = end) {
        end = first + 1;
        while (end < lines.size() && lines[end] == lines[end - 1] + 1)
            ++end;
        selection.select(m_model.index(lines[first], 0), m_model.index(lines[end - 1], TableModel::checkColumn));
    }
    if (selection.isEmpty() || selection.size() == maxSelectedRanges)
        return clearSelection();
    // The view would scroll to a new current cell by itself.
    setAutoScroll(false);
    selectionModel()->setCurrentIndex(selection.first().topLeft(), QItemSelectionModel::NoUpdate);
    setAutoScroll(true);
    selectionModel()->select(selection, QItemSelectionModel::ClearAndSelect);
}

void TableGrid::finishTyping()
{
    const auto editors = viewport()->findChildren<QLineEdit*>();
    if (!isTyping() || editors.isEmpty())
        return;
    commitData(editors.last());
    closeEditor(editors.last(), QAbstractItemDelegate::NoHint);
}

void TableGrid::paintEvent(QPaintEvent* event)
{
    QTableView::paintEvent(event);
    if (m_model.rowCount() > 0)
        return;
    QPainter painter(viewport());
    painter.setPen(palette().color(QPalette::PlaceholderText));
    painter.drawText(viewport()->rect(), Qt::AlignCenter,
                     m_model.table().size() > 0
                         ? tr("No row matches.")
                         : tr("No rows yet. Tune a kernel and add its result, or open a table."));
}

} // namespace ndtune
