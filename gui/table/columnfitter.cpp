#include "gui/table/columnfitter.h"

#include "engine/table/format.h"
#include "gui/table/tablemodel.h"

#include <QAction>
#include <QHeaderView>
#include <QMenu>
#include <QTableView>

#include <algorithm>
#include <functional>

namespace ndtune {

namespace {

/// The columns that are shown where there is room, the most useful first.
constexpr Column optionalColumns[] = {Column::Launches,     Column::Program,  Column::Device, Column::Target,
                                      Column::ComputeUnits, Column::DataType, Column::Layout};

/// Looks at about a thousand rows.
bool anySampledRow(const Table& table, const std::function<bool(const Row&)>& test)
{
    for (std::size_t row = 0; row < table.size(); row += 1 + table.size() / 1000) {
        if (test(table.row(row)))
            return true;
    }
    return false;
}

/// How wide a column may be before the others have their share, in digits.
int firstShare(int section)
{
    if (section == static_cast<int>(Column::Key) || section == TableModel::checkColumn)
        return 36;
    return section == static_cast<int>(Column::Parameters) ? 18 : 12;
}

} // namespace

ColumnFitter::Shown ColumnFitter::whenShown(int section) const
{
    using enum Column;
    const auto alwaysIf = [](bool holds) { return holds ? Shown::Always : Shown::Never; };
    if (section == TableModel::diffColumn)
        return alwaysIf(m_model.hasReference());
    if (section == TableModel::checkColumn)
        return alwaysIf(m_model.problems().errors + m_model.problems().warnings > 0);
    const Table& table = m_model.table();
    const CheckContext& context = m_model.context();
    const auto column = static_cast<Column>(section);
    if (column <= Z || !hasColumn(table.format(), column))
        return alwaysIf(column <= Z);
    if (const auto chosen = m_chosen.find(section); chosen != m_chosen.end())
        return alwaysIf(chosen->second);
    if (column == Parameters || column == Origin || (column == Wbsm && !table.format().holds(Field::Parameters)))
        return Shown::Always;
    // The kernel's name repeats the key, unless it is a link.
    if (column == Kernel)
        return alwaysIf(anySampledRow(table, [&](const Row& row) { return context.kernelOf(row.key) != nullptr; }));
    if (column == Dimensions || column == GlobalSize || column == Driver || column == SourceHash)
        return Shown::Never;
    // A column that says nothing stays out of the way, and so does a target that all rows share.
    const bool isEnding = column == Target || column == ComputeUnits;
    const std::string plain = cellText(isEnding && table.size() > 0 ? table.row(0) : Row(), column);
    if (!anySampledRow(table, [&](const Row& row) {
            return (!isEnding || row.device.empty()) && cellText(row, column, context.links.get()) != plain;
        }))
        return Shown::Never;
    return std::ranges::count(optionalColumns, column) > 0 ? Shown::WhereItFits : Shown::Always;
}

bool ColumnFitter::isSizedByUser(int section)
{
    const int given = m_widths[section].given;
    return !m_grid.isColumnHidden(section) && given != 0 && given != m_grid.columnWidth(section);
}

/// It only grows, so that columns keep still during filtering.
int ColumnFitter::wantedWidth(int section)
{
    const QFontMetrics metrics = m_grid.fontMetrics();
    const int digit = metrics.horizontalAdvance('0');
    const int title =
        metrics.horizontalAdvance(m_model.headerData(section, Qt::Horizontal, Qt::DisplayRole).toString());
    const int content = static_cast<QAbstractItemView&>(m_grid).sizeHintForColumn(section);
    const int least = section == static_cast<int>(Column::Key) || section == TableModel::checkColumn ? 30
                      : section == static_cast<int>(Column::Share)                                   ? 12
                                                                                                     : 5;
    int& wanted = m_widths[section].wanted;
    return wanted = std::max({wanted, least * digit, content + digit, title + 3 * digit});
}

void ColumnFitter::show(int section, int width)
{
    m_grid.setColumnHidden(section, false);
    m_grid.setColumnWidth(section, m_widths[section].given = width);
}

void ColumnFitter::fit()
{
    const int digit = m_grid.fontMetrics().horizontalAdvance('0');
    std::map<int, Shown> shown;
    std::map<int, int> widths;
    int spare = m_grid.viewport()->width();
    for (int section = 0; section <= TableModel::checkColumn; ++section) {
        const Shown when = shown[section] = whenShown(section);
        if (when == Shown::Never) {
            m_grid.setColumnHidden(section, true);
        } else if (isSizedByUser(section)) {
            spare -= m_grid.columnWidth(section);
        } else if (when == Shown::Always) {
            widths[section] = std::min(wantedWidth(section), firstShare(section) * digit);
            spare -= widths[section];
        }
    }
    // What is left goes to the columns that were cut short, twice as fast to the key.
    for (int before = 0; spare > digit && spare != before;) {
        before = spare;
        for (auto& [section, width] : widths) {
            const int more = std::min({m_widths[section].wanted - width, section == 0 ? 2 * digit : digit, spare});
            width += more;
            spare -= more;
        }
    }
    for (const auto& [section, width] : widths)
        show(section, width);
    constexpr int usefulDigits = 20;
    for (const Column column : optionalColumns) {
        const int section = static_cast<int>(column);
        if (shown[section] != Shown::WhereItFits || isSizedByUser(section))
            continue;
        const int width = std::min(wantedWidth(section), spare);
        if (width < std::min(m_widths[section].wanted, usefulDigits * digit)) {
            m_grid.setColumnHidden(section, true);
        } else {
            show(section, width);
            spare -= width;
        }
    }
    widenLast(spare);
}

/// Not a column of numbers, which would end up far from their row's key.
void ColumnFitter::widenLast(int spare)
{
    const QHeaderView* header = m_grid.horizontalHeader();
    int place = header->count() - 1;
    while (m_grid.isColumnHidden(header->logicalIndex(place)))
        --place;
    const int last = header->logicalIndex(place);
    const bool isNumeric = last < TableModel::diffColumn && infoOf(static_cast<Column>(last)).numeric;
    if (spare > 0 && !isNumeric && !isSizedByUser(last))
        show(last, m_grid.columnWidth(last) + spare);
}

void ColumnFitter::showMenu(const QPoint& position)
{
    auto* menu = new QMenu(&m_grid);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (int section = static_cast<int>(Column::Wbsm); section < TableModel::diffColumn; ++section) {
        const auto column = static_cast<Column>(section);
        if (!hasColumn(m_model.table().format(), column))
            continue;
        QAction* action = menu->addAction(infoOf(column).title, &m_grid, [this, section](bool isShown) {
            m_chosen[section] = isShown;
            fit();
        });
        action->setCheckable(true);
        action->setChecked(!m_grid.isColumnHidden(section));
    }
    menu->popup(m_grid.horizontalHeader()->mapToGlobal(position));
}

} // namespace ndtune
