#include "gui/source/codeeditor.h"

#include "engine/qt/qtext.h"
#include "gui/source/highlighter.h"
#include "gui/widgets/look.h"

#include <QColor>
#include <QDragEnterEvent>
#include <QEvent>
#include <QHelpEvent>
#include <QKeyEvent>
#include <QMimeData>
#include <QObject>
#include <QPainter>
#include <QPalette>
#include <QRectF>
#include <QResizeEvent>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextCursor>
#include <QTextDocument>
#include <QTextEdit>
#include <QTextFormat>
#include <QToolTip>
#include <QWidget>

#include <algorithm>

namespace ndtune {

CodeEditor::CodeEditor() : m_gutter(new QWidget(this)), m_highlighter(new Highlighter(document()))
{
    setFont(fixedFont());
    setLineWrapMode(NoWrap);
    setTabStopDistance(4 * fontMetrics().horizontalAdvance(' '));
    setFrameShape(NoFrame);
    setAccessibleDescription("Control and Tab leave the editor.");
    m_gutter->installEventFilter(this);
    connect(this, &QPlainTextEdit::blockCountChanged, this, &CodeEditor::layOutGutter);
    connect(this, &QPlainTextEdit::updateRequest, m_gutter, qOverload<>(&QWidget::update));
    connect(document(), &QTextDocument::undoCommandAdded, this, [this] { setExtraSelections({}); });
}

void CodeEditor::setSource(const QString& text, bool isToml)
{
    // A file that another program changed keeps its place in view.
    const int position = textCursor().position();
    const int scrolled = verticalScrollBar()->value();
    m_isToml = isToml;
    setExtraSelections({});
    clear();
    m_highlighter->configure(isToml, palette());
    setPlainText(text);
    document()->setModified(false);
    QTextCursor cursor(document());
    cursor.setPosition(std::min(position, document()->characterCount() - 1));
    setTextCursor(cursor);
    verticalScrollBar()->setValue(scrolled);
}

void CodeEditor::goTo(int line, int column)
{
    const QTextBlock block = document()->findBlockByNumber(std::clamp(line, 1, blockCount()) - 1);
    QTextCursor cursor(block);
    cursor.setPosition(block.position() + std::clamp(column - 1, 0, block.length() - 1));
    setTextCursor(cursor);
    centerCursor();
    QTextEdit::ExtraSelection faulty{cursor, {}};
    faulty.format.setBackground(
        blend(palette().color(QPalette::Base), column > 0 ? accents(palette()).bad : accents(palette()).warning, 0.2));
    faulty.format.setProperty(QTextFormat::FullWidthSelection, true);
    setExtraSelections({faulty});
}

void CodeEditor::setNotes(std::map<int, QString> notes)
{
    m_notes = std::move(notes);
    viewport()->update();
}

QString CodeEditor::noteOf(const QTextBlock& block) const
{
    const auto found = m_notes.find(block.blockNumber() + 1);
    return found == m_notes.end() || document()->isModified() ? QString() : found->second;
}

void CodeEditor::paintEvent(QPaintEvent* event)
{
    QPlainTextEdit::paintEvent(event);
    QPainter painter(viewport());
    QColor tint = accents(palette()).warning;
    painter.setPen(tint);
    painter.setFont(smallFont(parentWidget()->font()));
    tint.setAlphaF(0.14F);
    for (const auto& each : m_notes) {
        const QTextBlock block = document()->findBlockByNumber(each.first - 1);
        if (!block.isValid() || noteOf(block).isEmpty())
            continue;
        QRectF line = blockBoundingGeometry(block).translated(contentOffset());
        const double textEnd = line.left() + fontMetrics().horizontalAdvance(block.text()) + 24;
        line.setLeft(0);
        line.setRight(viewport()->width());
        painter.fillRect(line, tint);
        line.setLeft(textEnd);
        painter.drawText(line, Qt::AlignVCenter,
                         painter.fontMetrics().elidedText("⚠ " + each.second, Qt::ElideRight, qRound(line.width())));
    }
}

bool CodeEditor::viewportEvent(QEvent* event)
{
    if (event->type() != QEvent::ToolTip)
        return QPlainTextEdit::viewportEvent(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QToolTip::showText(help->globalPos(), literalHtml(noteOf(cursorForPosition(help->pos()).block())), this);
    return true;
}

void CodeEditor::layOutGutter()
{
    const int width = fontMetrics().horizontalAdvance(QString::number(std::max(99, blockCount()))) + 14;
    setViewportMargins(width, 0, 0, 0);
    m_gutter->setGeometry(0, 0, width, height());
}

void CodeEditor::paintGutter()
{
    QPainter painter(m_gutter);
    painter.fillRect(m_gutter->rect(), palette().alternateBase());
    for (QTextBlock block = firstVisibleBlock(); block.isValid(); block = block.next()) {
        const QRectF line = blockBoundingGeometry(block).translated(contentOffset());
        if (line.top() > height())
            break;
        painter.setPen(block == textCursor().block() ? palette().color(QPalette::Text) : accents(palette()).quiet);
        painter.drawText(QRectF(0, line.top(), m_gutter->width() - 7, line.height()), Qt::AlignRight,
                         QString::number(block.blockNumber() + 1));
    }
}

bool CodeEditor::eventFilter(QObject* watched, QEvent* event)
{
    if (watched != m_gutter || event->type() != QEvent::Paint)
        return QPlainTextEdit::eventFilter(watched, event);
    paintGutter();
    return true;
}

void CodeEditor::resizeEvent(QResizeEvent* event)
{
    QPlainTextEdit::resizeEvent(event);
    layOutGutter();
}

void CodeEditor::keyPressEvent(QKeyEvent* event)
{
    const QString line = textCursor().block().text().left(textCursor().positionInBlock());
    // With Shift, Qt would put in a line separator, which no compiler takes.
    const bool isReturn = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
    if (isReadOnly() || (!isReturn && event->modifiers() != Qt::NoModifier))
        QPlainTextEdit::keyPressEvent(event);
    else if (isReturn)
        insertPlainText('\n' +
                        line.left(std::ranges::find_if_not(line, [](QChar c) { return c.isSpace(); }) - line.begin()));
    else if (event->key() == Qt::Key_Tab)
        insertPlainText(QString(4 - line.size() % 4, ' '));
    else
        QPlainTextEdit::keyPressEvent(event);
}

void CodeEditor::dragEnterEvent(QDragEnterEvent* event)
{
    // A dropped file is for the window to open, and its address does not belong in the source.
    if (event->mimeData()->hasUrls())
        event->ignore();
    else
        QPlainTextEdit::dragEnterEvent(event);
}

void CodeEditor::changeEvent(QEvent* event)
{
    QPlainTextEdit::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        m_highlighter->configure(m_isToml, palette());
}

} // namespace ndtune
