#include "gui/table/tablegrid.h"

#include "engine/table/format.h"

#include <QAbstractItemDelegate>
#include <QAction>
#include <QColor>
#include <QHeaderView>
#include <QItemSelection>
#include <QItemSelectionModel>
#include <QLineEdit>
#include <QMenu>
#include <QModelIndex>
#include <QPaintEvent>
#include <QPainter>
#include <QPalette>
#include <QPoint>
#include <QRectF>
#include <QResizeEvent>
#include <QScrollBar>
#include <QStyleOptionViewItem>
#include <QStyledItemDelegate>
#include <QWidget>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

namespace ndtune {

namespace {

/// Keeps numbers clear of the next column's text, and keys in line whether or not they have an icon.
class CellDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        QStyledItemDelegate::paint(painter, option, index);
        if (index.column() != static_cast<int>(Column::Share))
            return;
        QRectF bar = QRectF(option.rect).adjusted(1, 2, -1, -2);
        bar.setWidth(bar.width() * index.data(TableModel::shareRole).toDouble());
        painter->fillRect(bar, QColor(60, 140, 240, 90));
    }

protected:
    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override
    {
        QStyledItemDelegate::initStyleOption(option, index);
        if (option->displayAlignment.testFlag(Qt::AlignRight))
            option->text += QChar(0x2002);
        if (index.column() == 0 && index.flags().testFlag(Qt::ItemIsSelectable))
            option->features |= QStyleOptionViewItem::HasDecoration;
    }
};

} // namespace

TableGrid::TableGrid(TableModel& model, QWidget* parent) : QTableView(parent), m_model(model)
{
    setModel(&model);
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
    connect(header, &QWidget::customContextMenuRequested, this, &TableGrid::showColumnMenu);

    connect(this, &QTableView::clicked, this, [this](const QModelIndex& index) {
        if (!m_model.rowOn(index.row()))
            m_model.toggleGroup(index.row());
    });
    connect(&model, &TableModel::problemsCounted, this, &TableGrid::fitColumns);
    connect(&model, &TableModel::modelAboutToBeReset, this, [this] { m_scroll = verticalScrollBar()->value(); });
    connect(&model, &TableModel::modelReset, this, [this] {
        const RowQuery& query = m_model.query();
        horizontalHeader()->setSortIndicatorShown(query.sortBy.has_value());
        horizontalHeader()->setSortIndicator(query.sortBy ? static_cast<int>(*query.sortBy) : -1,
                                             query.descending ? Qt::DescendingOrder : Qt::AscendingOrder);
        fitColumns();
        updateGeometries();
        verticalScrollBar()->setValue(m_scroll);
        applySelection();
    });
    fitColumns();
}

void TableGrid::setQuery(const RowQuery& query)
{
    finishTyping();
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

bool TableGrid::suits(int section) const
{
    using enum Column;
    const Table& table = m_model.table();
    const auto column = static_cast<Column>(section);
    if (section == TableModel::diffColumn)
        return m_model.hasReference();
    if (section == TableModel::checkColumn)
        return m_model.problems().errors + m_model.problems().warnings > 0;
    if (column <= Z)
        return true;
    if (!hasColumn(table.format(), column))
        return false;
    if (const auto chosen = m_chosenColumns.find(section); chosen != m_chosenColumns.end())
        return chosen->second;
    if (column == Column::Share || column == Column::Launches)
        return m_model.context().links != nullptr;
    if (!table.format().holds(Field::Device) || column == Parameters || column == Kernel || column == Origin)
        return true;
    if (column == Target || column == ComputeUnits || column == Dimensions || column == GlobalSize ||
        column == Driver || column == SourceHash)
        return false;
    // A JSON table has more columns than fit, so those that say nothing stay out of the way.
    const std::string blank = cellText(Row(), column);
    for (std::size_t row = 0; row < table.size(); row += 1 + table.size() / 1000) {
        if (cellText(table.row(row), column) != blank)
            return true;
    }
    return false;
}

void TableGrid::fitColumns()
{
    const int digit = fontMetrics().horizontalAdvance('0');
    std::map<int, int> widths;
    int spare = viewport()->width();
    for (int column = 0; column <= TableModel::checkColumn; ++column) {
        setColumnHidden(column, !suits(column));
        if (isColumnHidden(column))
            continue;
        Fit& fit = m_fits[column];
        if (fit.given != 0 && fit.given != columnWidth(column)) {
            // The user has sized it.
            spare -= columnWidth(column);
            continue;
        }
        // It only grows, so that columns keep still during filtering.
        const int title = fontMetrics().horizontalAdvance(model()->headerData(column, Qt::Horizontal).toString());
        const int least = column == 0 || column == TableModel::checkColumn ? 30 : column == int(Column::Share) ? 12 : 5;
        fit.wanted = std::max({fit.wanted, least * digit, sizeHintForColumn(column) + digit, title + 3 * digit});
        widths[column] = std::min(fit.wanted, (column == 0 || column == TableModel::checkColumn ? 36
                                               : column == int(Column::Parameters)              ? 18
                                                                                                : 12) *
                                                  digit);
        spare -= widths[column];
    }
    // What is left goes to the columns that were cut short, twice as fast to the key.
    for (int before = 0; spare > digit && spare != before;) {
        before = spare;
        for (auto& [column, width] : widths) {
            const int more = std::min({m_fits[column].wanted - width, column == 0 ? 2 * digit : digit, spare});
            width += more;
            spare -= more;
        }
    }
    for (const auto& [column, width] : widths) {
        m_fits[column].given = width;
        setColumnWidth(column, width);
    }
}

void TableGrid::resizeEvent(QResizeEvent* event)
{
    QTableView::resizeEvent(event);
    if (event->size().width() != event->oldSize().width())
        fitColumns();
}

void TableGrid::showColumnMenu(const QPoint& position)
{
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (int section = static_cast<int>(Column::Wbsm); section < TableModel::diffColumn; ++section) {
        const auto column = static_cast<Column>(section);
        if (!hasColumn(m_model.table().format(), column))
            continue;
        QAction* action = menu->addAction(infoOf(column).title, this, [this, section](bool shown) {
            m_chosenColumns[section] = shown;
            fitColumns();
        });
        action->setCheckable(true);
        action->setChecked(!isColumnHidden(section));
    }
    menu->popup(horizontalHeader()->mapToGlobal(position));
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
    std::vector<bool> selected(m_model.rowCount());
    for (const auto& range : selectionModel()->selection()) {
        if (!column || (range.left() <= *column && *column <= range.right()))
            std::fill(selected.begin() + range.top(), selected.begin() + range.bottom() + 1, true);
    }
    std::vector<int> lines;
    for (int line = 0; line < static_cast<int>(selected.size()); ++line) {
        if (selected[line] && m_model.rowOn(line))
            lines.push_back(line);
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
    std::vector<bool> wanted(m_model.table().size());
    for (const std::size_t row : *m_toSelect) {
        if (row < wanted.size())
            wanted[row] = true;
    }
    m_toSelect.reset();
    const auto isWanted = [&](int line) { return m_model.rowOn(line) && wanted[*m_model.rowOn(line)]; };
    // Qt takes quadratic time over scattered ranges.
    constexpr int maxRanges = 2000;
    QItemSelection selection;
    for (int line = 0; line < m_model.rowCount() && selection.size() < maxRanges; ++line) {
        const int first = line;
        while (isWanted(line))
            ++line;
        if (line > first)
            selection.select(m_model.index(first, 0), m_model.index(line - 1, TableModel::checkColumn));
    }
    if (selection.isEmpty() || selection.size() == maxRanges)
        return clearSelection();
    selectionModel()->setCurrentIndex(selection.first().topLeft(), QItemSelectionModel::NoUpdate);
    selectionModel()->select(selection, QItemSelectionModel::ClearAndSelect);
    scrollTo(currentIndex());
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
