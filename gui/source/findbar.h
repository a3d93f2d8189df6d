#pragma once

#include <QWidget>

#include <functional>

class QCheckBox;
class QLabel;
class QLineEdit;
class QPlainTextEdit;

namespace ndtune {

/// Finds text in the editor that is shown, as it is typed.
class FindBar : public QWidget {
public:
    /// `editor` may give null.
    explicit FindBar(std::function<QPlainTextEdit*()> editor);

    /// It starts with the editor's selection.
    void open();
    /// Goes on from the other end of the file where it must.
    void findNext(bool backward);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    /// With `stay`, a match that starts at the selection counts.
    void find(bool backward, bool stay);

    std::function<QPlainTextEdit*()> m_editor;
    QLineEdit* m_text;
    QCheckBox* m_matchCase;
    QLabel* m_count;
};

} // namespace ndtune
