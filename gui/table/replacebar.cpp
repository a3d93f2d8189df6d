#include "gui/table/replacebar.h"

#include "gui/table/tablepage.h"

#include <QCheckBox>
#include <QComboBox>
#include <QHBoxLayout>
#include <QKeyEvent>
#include <QLineEdit>
#include <QToolButton>

namespace ndtune {

void listEditableColumns(QComboBox& box, Dialect dialect)
{
    const QVariant chosen = box.currentData();
    box.clear();
    for (int index = 0; index < columnCount; ++index) {
        const auto column = static_cast<Column>(index);
        if (infoOf(column).editable && hasColumn(dialect, column))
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
    const auto addButton = [&](const QString& text, void (TablePage::*act)(const TextReplacement&)) {
        auto* button = new QToolButton;
        button->setText(text);
        layout->addWidget(button);
        connect(button, &QToolButton::clicked, this, [this, act] {
            if (!act)
                return hide();
            (m_page().*act)({m_find->text().toStdString(), m_replacement->text().toStdString(),
                             static_cast<Column>(m_column->currentData().toInt()), m_matchCase->isChecked(),
                             m_wholeCell->isChecked()});
        });
        return button;
    };
    connect(m_find, &QLineEdit::returnPressed, addButton(tr("Next"), &TablePage::findNext), &QToolButton::click);
    connect(m_replacement, &QLineEdit::returnPressed, addButton(tr("Replace"), &TablePage::replaceOne),
            &QToolButton::click);
    addButton(tr("Replace All"), &TablePage::replaceAll);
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
        listEditableColumns(*m_column, m_page().table().dialect());
}

void ReplaceBar::keyPressEvent(QKeyEvent* event)
{
    if (event->key() != Qt::Key_Escape)
        return QWidget::keyPressEvent(event);
    hide();
    m_page().setFocus();
}

} // namespace ndtune
