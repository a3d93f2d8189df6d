#pragma once

#include "gui/shell/workbench.h"

#include <QWidget>

class QLabel;
class QPushButton;

namespace ndtune {

/// The latest thing that the user should know, in a strip that blocks nothing.
class Banner : public QWidget {
    Q_OBJECT

public:
    Banner();

    /// Returns false where it is not shown: an error is not replaced by anything milder.
    bool post(Notice level, const QString& text);
    QString text() const;

signals:
    void detailsRequested();

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QLabel* m_text;
    QPushButton* m_details;
    Notice m_level = Notice::Note;
};

} // namespace ndtune
