#include "gui/table/celldelegate.h"

#include "gui/table/tablemodel.h"

#include <QColor>
#include <QFontMetrics>
#include <QPainter>
#include <QRectF>
#include <QRegularExpression>
#include <QStyle>
#include <QWidget>

#include <algorithm>

namespace ndtune {

namespace {

/// Rows of one kernel differ in the numbers after its long name, so the name gives way first.
QString withNameElided(const QString& key, const QFontMetrics& metrics, int width)
{
    static const QRegularExpression firstNumber("_[fFus]?[0-9]+(_|$)");
    const qsizetype end = key.indexOf(firstNumber);
    if (end < 0)
        return key;
    const QString rest = key.mid(end);
    const int room = std::max(width - metrics.horizontalAdvance(rest), width / 2);
    return metrics.elidedText(key.left(end), Qt::ElideRight, room) + rest;
}

} // namespace

void CellDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const
{
    QStyleOptionViewItem cell = option;
    initStyleOption(&cell, index);
    const QStyle* style = cell.widget->style();
    if (index.column() == static_cast<int>(Column::Key)) {
        const int margins = 2 * (style->pixelMetric(QStyle::PM_FocusFrameHMargin, &cell, cell.widget) + 1);
        const int width = style->subElementRect(QStyle::SE_ItemViewItemText, &cell, cell.widget).width() - margins;
        cell.text = withNameElided(cell.text, cell.fontMetrics, width - 1);
    }
    style->drawControl(QStyle::CE_ItemViewItem, &cell, painter, cell.widget);
    if (index.column() != static_cast<int>(Column::Share))
        return;
    QRectF bar = QRectF(option.rect).adjusted(1, 2, -1, -2);
    bar.setWidth(bar.width() * index.data(TableModel::shareRole).toDouble());
    painter->fillRect(bar, cell.state.testFlag(QStyle::State_Selected) ? QColor(255, 255, 255, 80)
                                                                       : QColor(60, 140, 240, 90));
}

void CellDelegate::initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const
{
    QStyledItemDelegate::initStyleOption(option, index);
    if (option->displayAlignment.testFlag(Qt::AlignRight))
        option->text += QChar(0x2002);
    // Keys stay in line whether or not they have an icon.
    if (index.column() == static_cast<int>(Column::Key) && index.flags().testFlag(Qt::ItemIsSelectable))
        option->features |= QStyleOptionViewItem::HasDecoration;
}

} // namespace ndtune
