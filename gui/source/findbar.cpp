#include "gui/source/findbar.h"

#include "gui/widgets/look.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QTextCursor>
#include <QToolButton>

#include <algorithm>
#include <vector>

namespace ndtune {

FindBar::FindBar(std::function<QPlainTextEdit*()> editor)
    : m_editor(std::move(editor)), m_text(new QLineEdit), m_matchCase(new QCheckBox("Match case")),
      m_count(plainLabel())
{
    m_text->setPlaceholderText("Find");
    m_text->setAccessibleName("Find in the source");
    m_text->setMaximumWidth(300);
    m_count->setObjectName("findCount");
    makeQuiet(m_count);
    const auto button = [this](const QString& text, const QString& keys, auto act) {
        auto* made = new QToolButton;
        made->setText(text);
        made->setToolTip(keys);
        made->setAutoRaise(true);
        connect(made, &QToolButton::clicked, this, act);
        return made;
    };
    QBoxLayout* layout = row({m_text, button("Previous", "Shift+F3", [this] { findNext(true); }),
                              button("Next", "F3", [this] { findNext(false); }), m_matchCase, m_count, nullptr,
                              button("Close", "Esc", [this] { hide(); })},
                             2);
    layout->setStretch(0, 1);
    setLayout(layout);
    connect(m_text, &QLineEdit::textEdited, this, [this] { find(false, true); });
    connect(m_matchCase, &QCheckBox::toggled, this, [this] { find(false, true); });
    hide();
}

void FindBar::open()
{
    const QString selected = m_editor() ? m_editor()->textCursor().selectedText() : QString();
    if (!selected.isEmpty() && !selected.contains(QChar::ParagraphSeparator))
        m_text->setText(selected);
    show();
    m_text->setFocus();
    m_text->selectAll();
    find(false, true);
}

void FindBar::findNext(bool backward)
{
    if (m_text->text().isEmpty())
        return open();
    show();
    find(backward, false);
}

void FindBar::find(bool backward, bool stay)
{
    QPlainTextEdit* editor = m_editor();
    const QString wanted = m_text->text();
    m_count->clear();
    if (!editor || wanted.isEmpty())
        return;
    const QString text = editor->toPlainText();
    const Qt::CaseSensitivity sensitivity = m_matchCase->isChecked() ? Qt::CaseSensitive : Qt::CaseInsensitive;
    std::vector<qsizetype> places;
    for (qsizetype at = 0; (at = text.indexOf(wanted, at, sensitivity)) >= 0; at += wanted.size())
        places.push_back(at);
    if (places.empty())
        return m_count->setText("Not found");

    QTextCursor cursor = editor->textCursor();
    const qsizetype from = backward || stay ? cursor.selectionStart() : cursor.selectionEnd();
    const auto next = static_cast<std::size_t>(std::ranges::lower_bound(places, from) - places.begin());
    const std::size_t chosen = (backward ? next + places.size() - 1 : next) % places.size();
    cursor.setPosition(static_cast<int>(places[chosen]));
    cursor.setPosition(static_cast<int>(places[chosen] + wanted.size()), QTextCursor::KeepAnchor);
    editor->setTextCursor(cursor);
    m_count->setText(QString("%1 of %2").arg(chosen + 1).arg(places.size()));
}

void FindBar::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        findNext(event->modifiers().testFlag(Qt::ShiftModifier));
    } else if (event->key() == Qt::Key_Escape) {
        if (QPlainTextEdit* editor = m_editor())
            editor->setFocus();
        hide();
    } else {
        QWidget::keyPressEvent(event);
    }
}

} // namespace ndtune
