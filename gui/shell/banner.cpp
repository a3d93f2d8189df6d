#include "gui/shell/banner.h"

#include "gui/shell/look.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QPushButton>
#include <QToolButton>

namespace ndtune {

Banner::Banner() : m_text(plainLabel({}, true)), m_details(new QPushButton("Details"))
{
    auto* dismiss = new QToolButton;
    dismiss->setIcon(namedIcon("close"));
    dismiss->setAutoRaise(true);
    dismiss->setAccessibleName("Dismiss the message");
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    QBoxLayout* layout = row({m_text, m_details, dismiss});
    layout->setContentsMargins(12, 3, 3, 3);
    layout->setStretch(0, 1);
    setLayout(layout);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    connect(dismiss, &QToolButton::clicked, this, &QWidget::hide);
    connect(m_details, &QPushButton::clicked, this, &Banner::detailsRequested);
    hide();
}

bool Banner::post(Notice level, const QString& text)
{
    if (!isHidden() && m_level == Notice::Error && level != Notice::Error)
        return false;
    m_level = level;
    const QString brief = text.trimmed().section('\n', 0, 2).left(420);
    m_text->setText(brief == text.trimmed() ? brief : brief + " …");
    m_details->setVisible(brief != text.trimmed());
    setAccessibleName(brief);
    show();
    update();
    return true;
}

QString Banner::text() const
{
    return isHidden() ? QString() : m_text->text();
}

void Banner::paintEvent(QPaintEvent*)
{
    const Accents colours = accents(palette());
    const QColor colour = m_level == Notice::Error     ? colours.bad
                          : m_level == Notice::Warning ? colours.warning
                                                       : colours.baseline;
    QPainter painter(this);
    painter.fillRect(rect(), blend(palette().color(QPalette::Base), colour, 0.16));
    painter.fillRect(0, 0, 4, height(), colour);
}

} // namespace ndtune
