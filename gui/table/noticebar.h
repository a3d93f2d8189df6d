#pragma once

#include "engine/table/finding.h"

#include <QFrame>

#include <functional>

class QHBoxLayout;
class QLabel;

namespace ndtune {

QIcon iconOf(Finding::Level level);

struct TableNotice {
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

    void setStanding(const TableNotice& notice);
    void post(const TableNotice& notice);
    void dismiss() { post({}); }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    const TableNotice& shown() const { return m_passing.text.isEmpty() ? m_standing : m_passing; }
    void rebuild();

    TableNotice m_standing;
    TableNotice m_passing;
    QLabel* m_icon;
    QLabel* m_text;
    QHBoxLayout* m_layout;
    std::vector<QWidget*> m_buttons;
};

} // namespace ndtune
