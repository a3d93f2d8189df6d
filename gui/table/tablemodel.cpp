#include "gui/table/tablemodel.h"

#include "engine/qt/qtext.h"
#include "engine/table/compare.h"
#include "engine/table/formats.h"
#include "engine/table/keyparts.h"
#include "engine/table/limits.h"
#include "engine/table/links.h"
#include "engine/table/shownkey.h"
#include "gui/model/tabledocument.h"
#include "gui/table/noticebar.h"

#include <QColor>
#include <QFont>
#include <QGuiApplication>
#include <QIcon>
#include <QPalette>

#include <stop_token>
#include <utility>

namespace ndtune {

namespace {

/// Up to this many rows take a few milliseconds, which is not worth a visible delay.
constexpr std::size_t rowsDoneAtOnce = 5000;

/// Does the work now for a small table.
template <typename Work, typename Done>
Job compute(Jobs& jobs, bool atOnce, Work work, Done done)
{
    if (!atOnce)
        return jobs.run(Worker::Views, std::move(work), std::move(done), {});
    done(work());
    return {};
}

} // namespace

TableModel::TableModel(TableDocument& document, QObject* parent)
    : QAbstractTableModel(parent), m_document(document), m_table(document.table())
{
    connect(&document, &TableDocument::stateChanged, this, &TableModel::followReference);
    connect(&document, &TableDocument::changed, this, &TableModel::documentChanged);
    refresh();
}

void TableModel::setQuery(const RowQuery& query)
{
    if (query.groupBy != m_query.groupBy)
        m_collapsed.clear();
    m_query = query;
    refresh();
}

void TableModel::setContext(std::shared_ptr<const CheckContext> context)
{
    // Once a table is linked, its costliest rows matter most.
    const bool newlyLinked = context->links && !m_context->links && !m_query.sortBy;
    m_context = std::move(context);
    if (newlyLinked) {
        m_query.sortBy = Column::Share;
        m_query.descending = true;
    }
    if (m_query.onlyFindings || m_query.sortBy == Column::Share)
        refresh();
    repaintAll();
    countProblems();
}

void TableModel::documentChanged(const TablePatch& patch)
{
    if (patch.onlyReplaces() && !patch.layout && !m_waiting) {
        // As in a spreadsheet, an edited row stays under the cursor until the next sort or filter.
        m_table = m_document.table();
        repaintAll();
    } else {
        refresh();
    }
    countProblems();
}

void TableModel::followReference()
{
    const auto& reference = m_document.reference();
    const bool differs = reference && reference != m_document.table() &&
                         (m_document.isModified() || reference != m_document.savedTable());
    if (const auto shown = differs ? reference : nullptr; std::exchange(m_reference, shown) != shown) {
        emit headerDataChanged(Qt::Horizontal, diffColumn, diffColumn);
        repaintAll();
        emit problemsCounted();
    }
}

std::optional<QString> TableModel::difference(std::size_t row) const
{
    const Row& ours = m_table->row(row);
    if (!m_reference || !m_table->isInEffect(row))
        return std::nullopt;
    const Row* theirs = m_reference->find(ours.key, ours.device);
    if (!theirs)
        return QString();
    const std::string was = settingsText(*theirs);
    return was == settingsText(ours)
               ? std::nullopt
               : std::optional(theirs->lws == driverChoice && theirs->parameters.empty() ? "driver's" : toQt(was));
}

QString TableModel::displayText(const Row& row, Column column) const
{
    if (column >= Column::X && column <= Column::Z && row.lws == driverChoice)
        return column == Column::X ? tr("driver's") : QString();
    if (const auto* launches =
            column == Column::Share && m_context->links ? m_context->links->launchesOf(row.key) : nullptr;
        launches && launches->empty())
        return tr("never used");
    if (column == Column::Key || column == Column::Target) {
        const std::string key = shownKey(row.key, m_context->links ? m_context->links->device : row.device);
        return toQt(column == Column::Key ? std::string_view(key) : splitEnding(key).target);
    }
    return toQt(cellText(row, column, m_context->links.get()));
}

void TableModel::repaintAll()
{
    if (rowCount() > 0)
        emit dataChanged(index(0, 0), index(rowCount() - 1, checkColumn));
}

void TableModel::refresh()
{
    const auto table = m_document.table();
    m_waiting = true;
    m_selecting = compute(
        m_document.jobs(), table->size() <= rowsDoneAtOnce || m_query.showsAll(),
        [table, query = m_query, context = m_context] { return selectRows(*table, query, *context); },
        [this, table](RowSelection selection) {
            m_waiting = false;
            show(table, std::move(selection));
        });
}

void TableModel::show(std::shared_ptr<const Table> table, RowSelection selection)
{
    beginResetModel();
    m_table = std::move(table);
    m_selection = std::move(selection);
    m_lines.clear();
    m_lines.reserve(m_selection.indices.size() + m_selection.groups.size());
    const auto addRows = [this](std::size_t first, std::size_t count) {
        for (std::size_t at = first; at < first + count; ++at)
            m_lines.push_back(static_cast<std::int32_t>(m_selection.indices[at]));
    };
    if (m_selection.groups.empty())
        addRows(0, m_selection.indices.size());
    std::int32_t heading = 0;
    for (const auto& group : m_selection.groups) {
        m_lines.push_back(--heading);
        addRows(group.first, m_collapsed.contains(group.value) ? 0 : group.count);
    }
    endResetModel();
}

void TableModel::countProblems()
{
    const auto count = [table = m_document.table(), context = m_context](const std::stop_token& stop = {}) {
        Problems problems;
        for (std::size_t row = 0; row < table->size() && !stop.stop_requested(); ++row) {
            const auto findings = checkRow(*table, row, *context);
            problems.errors += !findings.empty() && findings[0].level == Finding::Level::Error;
            problems.warnings += !findings.empty() && findings[0].level == Finding::Level::Warning;
        }
        return problems;
    };
    m_counting =
        compute(m_document.jobs(), m_document.table()->size() <= rowsDoneAtOnce, count, [this](Problems counted) {
            m_problems = counted;
            emit problemsCounted();
        });
}

std::optional<std::size_t> TableModel::rowOn(int line) const
{
    return line >= 0 && line < rowCount() && m_lines[line] >= 0 ? std::optional<std::size_t>(m_lines[line])
                                                                : std::nullopt;
}

std::vector<int> TableModel::linesOf(const std::vector<std::size_t>& rows) const
{
    std::vector<bool> isWanted(m_table->size());
    for (const std::size_t row : rows) {
        if (row < isWanted.size())
            isWanted[row] = true;
    }
    std::vector<int> lines;
    for (std::size_t line = 0; line < m_lines.size() && lines.size() < rows.size(); ++line) {
        if (m_lines[line] >= 0 && isWanted[static_cast<std::size_t>(m_lines[line])])
            lines.push_back(static_cast<int>(line));
    }
    return lines;
}

void TableModel::toggleGroup(int line)
{
    const std::string& value = m_selection.groups.at(-1 - m_lines.at(line)).value;
    if (m_collapsed.erase(value) == 0)
        m_collapsed.insert(value);
    show(m_table, m_selection);
}

int TableModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_lines.size());
}

int TableModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : checkColumn + 1;
}

QVariant TableModel::groupData(const RowSelection::Group& group, int role) const
{
    if (role == Qt::DisplayRole)
        return QString("%1 %2  (%3)")
            .arg(QChar(m_collapsed.contains(group.value) ? 0x25b8 : 0x25be),
                 group.value.empty() ? tr("none") : toQt(group.value), toQt(countOf(group.count)));
    QFont bold;
    bold.setBold(true);
    return role == Qt::FontRole ? bold : QVariant();
}

QVariant TableModel::checkData(std::size_t row, bool asText, int role) const
{
    const auto findings = checkRow(*m_table, row, *m_context);
    if (role == Qt::DecorationRole)
        return findings.empty() ? QVariant() : iconOf(findings[0].level);
    QStringList lines;
    if (!asText)
        lines << toQt(m_table->row(row).key);
    for (const auto& finding : findings)
        lines << toQt(finding.message);
    return role == Qt::DisplayRole ? lines.join("; ") : lines.isEmpty() ? QVariant() : literalHtml(lines.join('\n'));
}

QVariant TableModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const auto place = rowOn(index.row());
    if (!place && role == Qt::BackgroundRole)
        return QGuiApplication::palette().window();
    if (!place)
        return index.column() == 0 ? groupData(m_selection.groups[-1 - m_lines[index.row()]], role) : QVariant();
    if (role == Qt::BackgroundRole || (index.column() == diffColumn && role == Qt::DisplayRole)) {
        const auto was = difference(*place);
        if (!was)
            return {};
        if (role == Qt::DisplayRole)
            return was->isEmpty() ? tr("no row") : *was;
        return was->isEmpty() ? QColor(40, 170, 80, 50) : QColor(240, 170, 0, 50);
    }
    if (index.column() == diffColumn)
        return {};
    if (index.column() == checkColumn)
        return role == Qt::DisplayRole || role == Qt::ToolTipRole ? checkData(*place, true, role) : QVariant();

    const Row& row = m_table->row(*place);
    const auto column = static_cast<Column>(index.column());
    const auto isLink = [&] { return column == Column::Kernel && m_context->kernelOf(row.key); };
    switch (role) {
    case Qt::DisplayRole:
        return column == Column::Overrides ? QVariant() : displayText(row, column);
    case Qt::EditRole:
        return column == Column::Overrides ? QVariant() : toQt(cellText(row, column));
    case shareRole:
        return column == Column::Share && m_context->links ? m_context->links->shareOf(row.key) : 0.0;
    case Qt::CheckStateRole:
        return column == Column::Overrides ? (row.overridesProgram ? Qt::Checked : Qt::Unchecked) : QVariant();
    case Qt::TextAlignmentRole:
        return int((infoOf(column).numeric ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter);
    case Qt::DecorationRole:
        return column == Column::Key ? checkData(*place, false, role) : QVariant();
    case Qt::ToolTipRole:
        if (column == Column::Key)
            return checkData(*place, false, role);
        if (isLink())
            return tr("Click to see this kernel's search space");
        if (column >= Column::X && column <= Column::Z && row.lws == driverChoice)
            return tr("The driver chooses the local size");
        return infoOf(column).numeric || displayText(row, column).isEmpty() ? QVariant()
                                                                            : literalHtml(displayText(row, column));
    case Qt::ForegroundRole:
        if (!m_table->isInEffect(*place))
            return QGuiApplication::palette().placeholderText();
        return isLink() ? QGuiApplication::palette().link() : QVariant();
    case Qt::FontRole: {
        QFont underlined;
        underlined.setUnderline(true);
        return isLink() ? underlined : QVariant();
    }
    default:
        return {};
    }
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation == Qt::Vertical) {
        const auto row = rowOn(section);
        if (role == Qt::TextAlignmentRole)
            return int(Qt::AlignRight | Qt::AlignVCenter);
        if (role != Qt::DisplayRole || !row)
            return role == Qt::DisplayRole ? QString() : QVariant();
        // Messages about an ACL file name its lines, so its rows are numbered by them.
        const std::size_t number = m_table->layout()->text.empty() ? *row + 1 : m_table->line(*row);
        return number > 0 ? QString::number(number) : "+";
    }
    if (section == diffColumn)
        return role == Qt::DisplayRole         ? m_document.referenceName()
               : role == Qt::TextAlignmentRole ? QVariant(int(Qt::AlignLeft | Qt::AlignVCenter))
                                               : QVariant();
    const ColumnInfo info = section == checkColumn ? ColumnInfo{"check", "Check", "What is wrong with the row"}
                                                   : infoOf(static_cast<Column>(section));
    if (role == Qt::TextAlignmentRole)
        return int((info.numeric ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter);
    return role == Qt::DisplayRole   ? info.title + QString(info.numeric ? 1 : 0, QChar(0x2002))
           : role == Qt::ToolTipRole ? literalHtml(info.help)
                                     : QVariant();
}

Qt::ItemFlags TableModel::flags(const QModelIndex& index) const
{
    if (!rowOn(index.row()))
        return index.isValid() ? Qt::ItemIsEnabled : Qt::NoItemFlags;
    const auto column = static_cast<Column>(index.column());
    const Qt::ItemFlags plain = Qt::ItemIsEnabled | Qt::ItemIsSelectable;
    if (index.column() >= diffColumn || !isEditable(m_table->format(), column) || m_document.isReadOnly() || m_waiting)
        return plain;
    return plain | (column == Column::Overrides ? Qt::ItemIsUserCheckable : Qt::ItemIsEditable);
}

bool TableModel::setData(const QModelIndex& index, const QVariant& value, int role)
{
    if (!flags(index).testFlag(role == Qt::CheckStateRole ? Qt::ItemIsUserCheckable : Qt::ItemIsEditable))
        return false;
    emit editRequested(index, role != Qt::CheckStateRole     ? value.toString()
                              : value.toInt() == Qt::Checked ? "yes"
                                                             : "no");
    return true;
}

} // namespace ndtune
