#pragma once

#include <QStyledItemDelegate>

namespace ndtune {

/// Draws a table's cells: a bar behind each share, numbers clear of the next column, and long keys with their sizes in
/// view.
class CellDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;

protected:
    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override;
};

} // namespace ndtune
