#pragma once

#include <QEvent>
#include <QShowEvent>
#include <QWidget>

class QTimer;

namespace ndtune {

class Selection;

/// A view of the selection. However fast data arrives, it refreshes at most ten times a second, and only while it can
/// be seen.
class Panel : public QWidget {
public:
    explicit Panel(Selection& selection);

    /// Asks for a refresh soon.
    void invalidate();
    /// Brings the panel up to date at once.
    virtual void refresh() = 0;

protected:
    void showEvent(QShowEvent* event) override;
    void changeEvent(QEvent* event) override;

    Selection& m_selection;

private:
    void takeTurn();
    void refreshIfDue();

    QTimer* m_pause;
    bool m_due = true;
};

} // namespace ndtune
