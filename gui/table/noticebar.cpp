#include "gui/table/noticebar.h"

#include "engine/qt/qtext.h"

#include <QApplication>
#include <QColor>
#include <QHBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QSizePolicy>
#include <QStyle>
#include <QToolButton>

#include <utility>

namespace ndtune {

QIcon iconOf(Finding::Level level)
{
    constexpr QStyle::StandardPixmap pixmaps[] = {QStyle::SP_MessageBoxInformation, QStyle::SP_MessageBoxWarning,
                                                  QStyle::SP_MessageBoxCritical};
    return QApplication::style()->standardIcon(pixmaps[static_cast<int>(level)]);
}

NoticeBar::NoticeBar(QWidget* parent)
    : QFrame(parent), m_icon(new QLabel), m_text(new QLabel), m_layout(new QHBoxLayout(this))
{
    m_text->setObjectName("tableNotice");
    m_text->setTextFormat(Qt::PlainText);
    m_text->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_layout->setContentsMargins(6, 1, 2, 1);
    m_layout->setSpacing(4);
    m_layout->addWidget(m_icon);
    m_layout->addWidget(m_text, 1);
    hide();
}

void NoticeBar::setStanding(const Message& notice)
{
    if (notice.text == m_standing.text)
        return;
    m_standing = notice;
    // A new question matters more than an old remark.
    if (!notice.text.isEmpty())
        m_passing = {};
    rebuild();
}

void NoticeBar::post(const Message& notice)
{
    if (notice.text.isEmpty() && m_passing.text.isEmpty())
        return;
    m_passing = notice;
    rebuild();
}

void NoticeBar::rebuild()
{
    for (QWidget* button : std::exchange(m_buttons, {})) {
        button->hide();
        button->deleteLater();
    }
    const Message& notice = shown();
    const auto addButton = [this](const Message::Choice& choice) {
        auto* button = new QToolButton;
        button->setText(choice.text);
        connect(button, &QToolButton::clicked, this, [this, act = choice.act] {
            dismiss();
            if (act)
                act();
        });
        m_layout->addWidget(button);
        m_buttons.push_back(button);
    };
    for (const auto& choice : notice.choices)
        addButton(choice);
    if (&notice == &m_passing)
        addButton({tr("Dismiss")});
    m_icon->setPixmap(iconOf(notice.level).pixmap(16, 16));
    m_text->setText(notice.text.section('\n', 0, 0));
    m_text->setToolTip(literalHtml(notice.text));
    setVisible(!notice.text.isEmpty());
    update();
}

void NoticeBar::paintEvent(QPaintEvent*)
{
    // A translucent tint suits a light and a dark palette alike.
    const QColor tints[] = {{50, 130, 230, 45}, {240, 170, 0, 60}, {230, 50, 50, 60}};
    QPainter(this).fillRect(rect(), tints[static_cast<int>(shown().level)]);
}

} // namespace ndtune
