#pragma once

#include "engine/table/finding.h"

#include <QFrame>

#include <functional>

class QHBoxLayout;
class QLabel;

namespace ndtune {

QIcon iconOf(Finding::Level level);

struct Notice {
    struct Choice {
        QString text;
        std::function<void()> act;
    };
    Finding::Level level = Finding::Level::Note;
    QString text; ///< plain; empty for no notice
    std::vector<Choice> choices;
};

/// One line above a table. A passing notice covers the standing one until it is dismissed.
class NoticeBar : public QFrame {
public:
    explicit NoticeBar(QWidget* parent);

    void setStanding(const Notice& notice);
    void post(const Notice& notice);
    void dismiss() { post({}); }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    const Notice& shown() const { return m_passing.text.isEmpty() ? m_standing : m_passing; }
    void rebuild();

    Notice m_standing;
    Notice m_passing;
    QLabel* m_icon;
    QLabel* m_text;
    QHBoxLayout* m_layout;
    std::vector<QWidget*> m_buttons;
};

} // namespace ndtune
