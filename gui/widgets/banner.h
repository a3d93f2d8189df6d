#pragma once

#include "gui/model/messages.h"

#include <QPaintEvent>
#include <QString>
#include <QWidget>

class QBoxLayout;
class QLabel;
class QPushButton;

namespace ndtune {

/// The latest thing that the user should know, with its choices, in a strip that blocks nothing.
class Banner : public QWidget {
    Q_OBJECT

public:
    Banner();

    /// Returns false where it is not shown: an error is replaced only by another, or by a question.
    bool post(const Message& message);
    /// Hides a message of that subject, or with null any.
    void withdraw(const QObject* subject);
    QString text() const;

signals:
    void detailsRequested();

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QLabel* m_text;
    QPushButton* m_details;
    QBoxLayout* m_choices;
    const QObject* m_subject = nullptr;
    Finding::Level m_level = Finding::Level::Note;
};

} // namespace ndtune
