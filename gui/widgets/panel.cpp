#include "gui/widgets/panel.h"

#include "gui/model/selection.h"

#include <QDeadlineTimer>
#include <QElapsedTimer>
#include <QTimer>
#include <QVariant>

namespace ndtune {

Panel::Panel(Selection& selection) : m_selection(selection), m_pause(new QTimer(this))
{
    m_pause->setSingleShot(true);
    m_pause->setTimerType(Qt::PreciseTimer);
    connect(m_pause, &QTimer::timeout, this, &Panel::takeTurn);
    connect(&selection, &Selection::changed, this, &Panel::invalidate);
}

void Panel::invalidate()
{
    m_due = true;
    if (!m_pause->isActive())
        m_pause->start(0);
}

void Panel::takeTurn()
{
    // After a slow refresh, the window's other panels wait until it has been painted and input has been read.
    constexpr int slowMs = 1;
    constexpr int waitMs = 8;
    const char* const nextTurn = "nextPanelTurn";
    if (m_due && QDeadlineTimer::current().deadline() < window()->property(nextTurn).toLongLong())
        return m_pause->start(waitMs);
    QElapsedTimer watch;
    watch.start();
    refreshIfDue();
    if (watch.elapsed() >= slowMs)
        window()->setProperty(nextTurn, QDeadlineTimer(waitMs).deadline());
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
