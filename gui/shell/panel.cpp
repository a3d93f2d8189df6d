#include "gui/shell/panel.h"

#include "gui/shell/workbench.h"

#include <QEvent>
#include <QTimer>

namespace ndtune {

Panel::Panel(Workbench& workbench) : m_workbench(workbench), m_pause(new QTimer(this))
{
    m_pause->setSingleShot(true);
    m_pause->setTimerType(Qt::PreciseTimer);
    connect(m_pause, &QTimer::timeout, this, &Panel::refreshIfDue);
    for (const auto signal : {&Workbench::currentChanged, &Workbench::runChanged, &Workbench::selectionChanged})
        connect(&workbench, signal, this, &Panel::invalidate);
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
