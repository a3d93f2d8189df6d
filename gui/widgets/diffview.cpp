#include "gui/widgets/diffview.h"

#include "gui/widgets/look.h"

#include <QPalette>
#include <QTextBlock>
#include <QTextCursor>
#include <QTextEdit>
#include <QTextFormat>

namespace ndtune {

DiffView::DiffView()
{
    setAccessibleName("Diff");
    setReadOnly(true);
    setFrameShape(NoFrame);
    setFont(fixedFont());
}

void DiffView::setDiff(const QString& diff)
{
    if (diff == toPlainText())
        return;
    setPlainText(diff);
    colour();
}

void DiffView::changeEvent(QEvent* event)
{
    QPlainTextEdit::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        colour();
}

void DiffView::colour()
{
    const Accents colours = accents(palette());
    QList<QTextEdit::ExtraSelection> lines;
    for (QTextBlock block = document()->begin(); block.isValid() && lines.size() < 4000; block = block.next()) {
        const QString text = block.text();
        const bool isHeader = text.startsWith("+++ ") || text.startsWith("--- ") || text.startsWith("@@");
        if (!isHeader && !text.startsWith('+') && !text.startsWith('-'))
            continue;
        QTextEdit::ExtraSelection line{QTextCursor(block), {}};
        line.format.setProperty(QTextFormat::FullWidthSelection, true);
        line.format.setBackground(blend(palette().color(QPalette::Base),
                                        isHeader         ? colours.quiet
                                        : text[0] == '+' ? colours.good
                                                         : colours.bad,
                                        0.16));
        lines << line;
    }
    setExtraSelections(lines);
}

} // namespace ndtune
