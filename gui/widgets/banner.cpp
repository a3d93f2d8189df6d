#include "gui/widgets/banner.h"

#include "gui/widgets/look.h"

#include <QBoxLayout>
#include <QColor>
#include <QLabel>
#include <QLayoutItem>
#include <QPainter>
#include <QPalette>
#include <QPushButton>
#include <QSizePolicy>
#include <QToolButton>

namespace ndtune {

Banner::Banner() : m_text(plainLabel({}, true)), m_details(new QPushButton("Details")), m_choices(row({}))
{
    auto* dismiss = new QToolButton;
    dismiss->setIcon(namedIcon("close"));
    dismiss->setAutoRaise(true);
    dismiss->setAccessibleName("Dismiss the message");
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    QBoxLayout* layout = row({m_text, m_details, dismiss});
    layout->insertLayout(1, m_choices);
    layout->setContentsMargins(12, 3, 3, 3);
    layout->setStretch(0, 1);
    setLayout(layout);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    connect(dismiss, &QToolButton::clicked, this, &QWidget::hide);
    connect(m_details, &QPushButton::clicked, this, &Banner::detailsRequested);
    hide();
}

bool Banner::post(const Message& message)
{
    const auto& [level, text, choices, isResult, subject] = message;
    if (!isHidden() && m_level == Finding::Level::Error && level != Finding::Level::Error && choices.empty() &&
        !isResult)
        return false;
    m_level = level;
    m_subject = subject;
    const QString brief = text.trimmed().section('\n', 0, 2).left(420);
    m_text->setText(brief == text.trimmed() ? brief : brief + " …");
    m_details->setVisible(brief != text.trimmed());
    setAccessibleName(brief);
    while (const QLayoutItem* old = m_choices->takeAt(0)) {
        old->widget()->hide();
        old->widget()->deleteLater();
        delete old;
    }
    for (const Message::Choice& choice : choices) {
        auto* button = new QPushButton(choice.text);
        connect(button, &QPushButton::clicked, this, [this, act = choice.act] {
            hide();
            act();
        });
        m_choices->addWidget(button);
    }
    show();
    update();
    return true;
}

void Banner::withdraw(const QObject* subject)
{
    if (subject == nullptr || subject == m_subject)
        hide();
}

QString Banner::text() const
{
    return isHidden() ? QString() : m_text->text();
}

void Banner::paintEvent(QPaintEvent*)
{
    const Accents colours = accents(palette());
    const QColor colour = m_level == Finding::Level::Error     ? colours.bad
                          : m_level == Finding::Level::Warning ? colours.warning
                                                               : colours.baseline;
    QPainter painter(this);
    painter.fillRect(rect(), blend(palette().color(QPalette::Base), colour, 0.16));
    painter.fillRect(0, 0, 4, height(), colour);
}

} // namespace ndtune
