#pragma once

#include <QPlainTextEdit>

namespace ndtune {

class Highlighter;

/// A plain editor with line numbers, colours and indentation that carries on.
class CodeEditor : public QPlainTextEdit {
public:
    CodeEditor();

    void setSource(const QString& text, bool isToml);
    /// Marks the line as faulty and puts the cursor there. Both count from 1.
    void goTo(int line, int column);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void layOutGutter();
    void paintGutter();

    QWidget* m_gutter;
    Highlighter* m_highlighter;
    bool m_isToml = false;
};

} // namespace ndtune
