#include "gui/explain/figuretable.h"

#include "engine/qt/qtext.h"
#include "gui/widgets/look.h"

#include <QColor>
#include <QFont>
#include <QFontMetrics>
#include <QHeaderView>
#include <QPalette>
#include <QSizePolicy>
#include <QTableWidgetItem>

#include <algorithm>

namespace ndtune {

FigureTable::FigureTable()
{
    setAccessibleName("Figures");
    setFont(smallFont(font()));
    setFrameShape(NoFrame);
    setShowGrid(false);
    setWordWrap(false);
    setAlternatingRowColors(true);
    setTabKeyNavigation(false);
    setEditTriggers(NoEditTriggers);
    setSelectionMode(NoSelection);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    horizontalHeader()->hide();
    horizontalHeader()->setMinimumSectionSize(20);
    verticalHeader()->hide();
    verticalHeader()->setMinimumSectionSize(1);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 4);
    connect(this, &QTableWidget::cellClicked, this, &FigureTable::request);
}

void FigureTable::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Space)
        request(currentRow());
    else
        QTableWidget::keyPressEvent(event);
}

void FigureTable::request(int row)
{
    if (row < 1)
        return;
    const FigureRow figure = m_rows[static_cast<std::size_t>(row - 1)];
    if (!figure.name.empty())
        emit mapRequested(figure.name == m_mapped ? "" : figure.name,
                          figure.label + (figure.unit.isEmpty() ? "" : ", " + figure.unit));
}

void FigureTable::setFigures(const std::vector<FigureColumn>& columns, const std::vector<FigureRow>& rows,
                             const std::string& mapped)
{
    m_rows = rows;
    m_mapped = mapped;
    const Accents colours = accents(palette());
    setColumnCount(static_cast<int>(columns.size()) + 1);
    setRowCount(static_cast<int>(rows.size()) + 1);
    std::vector<int> widths(columns.size() + 1);
    const auto put = [&](int row, int column, const QString& text, const QColor& colour, bool bold, bool italic) {
        auto* item = new QTableWidgetItem(text);
        QFont style = font();
        style.setBold(bold);
        style.setItalic(italic);
        item->setFont(style);
        item->setForeground(colour);
        item->setToolTip(literalHtml(text));
        item->setTextAlignment((column == 0 ? Qt::AlignLeft : Qt::AlignRight) | Qt::AlignVCenter);
        setItem(row, column, item);
        int& width = widths[static_cast<std::size_t>(column)];
        width = std::max(width, std::min(QFontMetrics(style).horizontalAdvance(text) + 9, 84));
        return item;
    };
    const QColor text = palette().color(QPalette::Text);
    const QColor titleColours[] = {colours.baseline, colours.good, colours.other};
    for (int column = 1; column < columnCount(); ++column) {
        const FigureColumn& shown = columns[static_cast<std::size_t>(column - 1)];
        put(0, column, shown.title, titleColours[static_cast<int>(shown.role)], true, false);
    }
    for (int row = 1; row < rowCount(); ++row) {
        const FigureRow& figure = rows[static_cast<std::size_t>(row - 1)];
        const bool mappable = !figure.name.empty();
        put(row, 0, figure.label, mappable ? palette().color(QPalette::Link) : colours.quiet,
            mappable && figure.name == mapped, false)
            ->setToolTip(literalHtml(figure.label + (figure.modelled ? "\nFrom a model, and not measured." : "") +
                                     (mappable ? "\nClick to see it as a map beside the times." : "")));
        for (int column = 1; column < columnCount(); ++column)
            put(row, column, figure.values[column - 1], text, false, figure.modelled);
    }
    for (int column = 0; column < columnCount(); ++column) {
        horizontalHeader()->setSectionResizeMode(column, column == 0 ? QHeaderView::Stretch : QHeaderView::Fixed);
        if (column > 0)
            setColumnWidth(column, widths[static_cast<std::size_t>(column)]);
    }
    setFixedHeight(rowCount() * verticalHeader()->defaultSectionSize());
}

} // namespace ndtune
