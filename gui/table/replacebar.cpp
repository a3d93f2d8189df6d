#include "gui/table/replacebar.h"

#include "engine/qt/qtext.h"
#include "engine/table/limits.h"
#include "gui/table/tablepage.h"

#include <QCheckBox>
#include <QComboBox>
#include <QHBoxLayout>
#include <QItemSelectionModel>
#include <QKeyEvent>
#include <QLineEdit>
#include <QToolButton>
#include <QVariant>

#include <algorithm>

namespace ndtune {

void listEditableColumns(QComboBox& box, const TableFormat& format)
{
    const QVariant chosen = box.currentData();
    box.clear();
    for (int index = 0; index < columnCount; ++index) {
        const auto column = static_cast<Column>(index);
        if (isEditable(format, column))
            box.addItem(infoOf(column).title, index);
    }
    box.setCurrentIndex(std::max(0, box.findData(chosen)));
}

ReplaceBar::ReplaceBar(std::function<TablePage&()> page, QWidget* parent)
    : QWidget(parent), m_page(std::move(page)), m_find(new QLineEdit), m_replacement(new QLineEdit),
      m_column(new QComboBox), m_matchCase(new QCheckBox(tr("Match case"))),
      m_wholeCell(new QCheckBox(tr("Whole cell")))
{
    m_find->setObjectName("tableFind");
    m_find->setPlaceholderText(tr("Find"));
    m_find->setAccessibleName(tr("Find"));
    m_replacement->setObjectName("tableReplacement");
    m_replacement->setPlaceholderText(tr("Replace with"));
    m_replacement->setAccessibleName(tr("Replace with"));
    m_column->setToolTip(tr("The column to search"));
    m_column->setSizeAdjustPolicy(QComboBox::AdjustToContents);

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(4, 2, 4, 2);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_find, m_replacement, m_column, m_matchCase, m_wholeCell})
        layout->addWidget(widget);
    const auto addButton = [&](const QString& text, void (ReplaceBar::*act)(const TextReplacement&)) {
        auto* button = new QToolButton;
        button->setText(text);
        layout->addWidget(button);
        connect(button, &QToolButton::clicked, this, [this, act] {
            if (!act)
                return hide();
            (this->*act)({m_find->text().toStdString(), m_replacement->text().toStdString(),
                          static_cast<Column>(m_column->currentData().toInt()), m_matchCase->isChecked(),
                          m_wholeCell->isChecked()});
        });
        return button;
    };
    connect(m_find, &QLineEdit::returnPressed, addButton(tr("Next"), &ReplaceBar::findNext), &QToolButton::click);
    connect(m_replacement, &QLineEdit::returnPressed, addButton(tr("Replace"), &ReplaceBar::replaceOne),
            &QToolButton::click);
    addButton(tr("Replace All"), &ReplaceBar::replaceAll);
    addButton(tr("Close"), nullptr);
    hide();
}

void ReplaceBar::open()
{
    show();
    listColumns();
    m_find->setFocus();
    m_find->selectAll();
}

void ReplaceBar::listColumns()
{
    if (!isHidden())
        listEditableColumns(*m_column, m_page().table().format());
}

void ReplaceBar::findNext(const TextReplacement& replacement)
{
    TablePage& page = m_page();
    if (replacement.find.empty() && !replacement.wholeCell)
        return;
    const int lines = page.model().rowCount();
    for (int step = 1; step <= lines; ++step) {
        const int line = (page.grid().currentIndex().row() + step) % lines;
        const auto row = page.model().rowOn(line);
        if (row && replaceIn(cellText(page.model().table().row(*row), replacement.column), replacement)) {
            page.post({});
            const int column = static_cast<int>(replacement.column);
            page.grid().selectionModel()->setCurrentIndex(
                page.model().index(line, page.grid().isColumnHidden(column) ? 0 : column),
                QItemSelectionModel::ClearAndSelect);
            return;
        }
    }
    page.post({Finding::Level::Note,
               tr("No row that shows has '%1' in %2.").arg(toQt(replacement.find), infoOf(replacement.column).title)});
}

void ReplaceBar::replaceOne(const TextReplacement& replacement)
{
    TablePage& page = m_page();
    const auto row = page.grid().currentRow();
    if (!row || page.edit(tr("Replace"), [&] { return patchToReplaceText(page.table(), {*row}, replacement); }))
        findNext(replacement);
}

void ReplaceBar::replaceAll(const TextReplacement& replacement)
{
    TablePage& page = m_page();
    std::size_t changed = 0;
    const bool done = page.edit(tr("Replace All"), [&] {
        const RowQuery shown{page.model().query().filter, page.model().query().onlyFindings};
        auto patch = patchToReplaceText(page.table(), selectRows(page.table(), shown, page.model().context()).indices,
                                        replacement);
        changed = patch.inserted.size();
        return patch;
    });
    if (done)
        page.post({Finding::Level::Note, tr("Replaced text in %1.").arg(toQt(countOf(changed)))});
}

void ReplaceBar::keyPressEvent(QKeyEvent* event)
{
    if (event->key() != Qt::Key_Escape)
        return QWidget::keyPressEvent(event);
    hide();
    m_page().setFocus();
}

} // namespace ndtune
