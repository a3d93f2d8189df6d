#include "gui/widgets/panel.h"

#include "gui/model/selection.h"

#include <QTimer>

namespace ndtune {

Panel::Panel(Selection& selection) : m_selection(selection), m_pause(new QTimer(this))
{
    m_pause->setSingleShot(true);
    m_pause->setTimerType(Qt::PreciseTimer);
    connect(m_pause, &QTimer::timeout, this, &Panel::refreshIfDue);
    connect(&selection, &Selection::changed, this, &Panel::invalidate);
}

void Panel::invalidate()
{
    m_due = true;
    if (!m_pause->isActive())
        m_pause->start(0);
}

void Panel::refreshIfDue()
{
    if (!m_due || !isVisible())
        return;
    m_due = false;
    refresh();
    m_pause->start(100);
}

void Panel::showEvent(QShowEvent* event)
{
    QWidget::showEvent(event);
    refreshIfDue();
}

void Panel::changeEvent(QEvent* event)
{
    QWidget::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        invalidate();
}

} // namespace ndtune
