#pragma once

#include <QDragEnterEvent>
#include <QEvent>
#include <QKeyEvent>
#include <QObject>
#include <QPaintEvent>
#include <QPlainTextEdit>
#include <QResizeEvent>
#include <QString>
#include <QTextBlock>
#include <QWidget>

#include <map>

namespace ndtune {

class Highlighter;

/// A plain editor with line numbers, colours and indentation that carries on.
class CodeEditor : public QPlainTextEdit {
public:
    CodeEditor();

    void setSource(const QString& text, bool isToml);
    /// Marks the line as faulty and puts the cursor there. Both count from 1.
    void goTo(int line, int column);

    /// Findings by their line, which show beside it while the text is unedited.
    void setNotes(std::map<int, QString> notes);
    const std::map<int, QString>& notes() const { return m_notes; }

protected:
    void paintEvent(QPaintEvent* event) override;
    bool viewportEvent(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void layOutGutter();
    void paintGutter();
    QString noteOf(const QTextBlock& block) const;

    QWidget* m_gutter;
    Highlighter* m_highlighter;
    std::map<int, QString> m_notes;
    bool m_isToml = false;
};

} // namespace ndtune
