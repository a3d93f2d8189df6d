#pragma once

#include "gui/model/messages.h"

#include <QFrame>
#include <QIcon>
#include <QPaintEvent>
#include <QWidget>

#include <functional>
#include <vector>

class QHBoxLayout;
class QLabel;

namespace ndtune {

QIcon iconOf(Finding::Level level);

/// One line above a table. A passing notice covers the standing one until it is dismissed.
class NoticeBar : public QFrame {
public:
    explicit NoticeBar(QWidget* parent);

    void setStanding(const Message& notice);
    void post(const Message& notice);
    void dismiss() { post({}); }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    const Message& shown() const { return m_passing.text.isEmpty() ? m_standing : m_passing; }
    void rebuild();

    Message m_standing;
    Message m_passing;
    QLabel* m_icon;
    QLabel* m_text;
    QHBoxLayout* m_layout;
    std::vector<QWidget*> m_buttons;
};

} // namespace ndtune
