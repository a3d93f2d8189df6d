#include "gui/widgets/detailtabs.h"

#include "gui/widgets/look.h"

#include <QBoxLayout>
#include <QSizePolicy>
#include <QStackedWidget>
#include <QTabBar>
#include <QTimer>

#include <algorithm>

namespace ndtune {

namespace {

/// Below this height, in lines of text, the view above needs all of it.
constexpr int linesForDetails = 32;

} // namespace

DetailTabs::DetailTabs(QWidget* above) : QSplitter(Qt::Vertical), m_bar(new QTabBar), m_pages(new QStackedWidget)
{
    m_bar->setDocumentMode(true);
    m_bar->setExpanding(false);
    m_bar->setDrawBase(false);
    m_bar->setAccessibleName("Details");
    m_pages->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    auto* below = new QWidget;
    QBoxLayout* layout = column({m_bar, m_pages});
    layout->setSpacing(0);
    layout->setStretch(1, 1);
    below->setLayout(layout);
    addWidget(above);
    addWidget(below);
    setCollapsible(1, false);

    connect(m_bar, &QTabBar::tabBarClicked, this, [this](int tab) {
        if (tab < 0)
            return;
        QWidget* page = m_pages->widget(tab);
        if (page == openPage())
            return setFolded(true);
        showPage(page);
        // The keys then belong to the view that was asked for: Ctrl+S and Ctrl+F to the source.
        QTimer::singleShot(0, page, qOverload<>(&QWidget::setFocus));
    });
    connect(m_bar, &QTabBar::currentChanged, this, [this](int tab) {
        m_pages->setCurrentIndex(tab);
        divide();
    });
    connect(this, &QSplitter::splitterMoved, this, [this] {
        if (openPage())
            m_shares[static_cast<std::size_t>(m_bar->currentIndex())] = 1.0 * sizes()[1] / height();
    });
}

void DetailTabs::addPage(const QString& title, QWidget* page, double share)
{
    m_shares.push_back(share);
    m_pages->addWidget(page);
    m_bar->addTab(title);
    m_bar->updateGeometry(); // a hidden bar does not do so itself
}

void DetailTabs::showPage(QWidget* page)
{
    m_bar->setCurrentIndex(m_pages->indexOf(page));
    setFolded(false);
}

void DetailTabs::setPageTitle(QWidget* page, const QString& title)
{
    m_bar->setTabText(m_pages->indexOf(page), title);
}

void DetailTabs::setPageAvailable(QWidget* page, bool available)
{
    const int tab = m_pages->indexOf(page);
    if (m_bar->isTabVisible(tab) == available)
        return;
    if (tab == m_bar->currentIndex())
        m_bar->setCurrentIndex(0);
    m_bar->setTabVisible(tab, available);
    m_bar->updateGeometry();
}

QWidget* DetailTabs::openPage() const
{
    return m_pages->isHidden() ? nullptr : m_pages->currentWidget();
}

void DetailTabs::setFolded(bool folded)
{
    m_folded = folded;
    divide();
}

void DetailTabs::resizeEvent(QResizeEvent* event)
{
    QSplitter::resizeEvent(event);
    divide();
}

void DetailTabs::divide()
{
    const bool folded = m_folded.value_or(height() < linesForDetails * fontMetrics().height());
    m_pages->setVisible(!folded);
    const int bar = m_bar->sizeHint().height();
    widget(1)->setMaximumHeight(folded ? bar : QWIDGETSIZE_MAX);
    const double share = m_shares.at(static_cast<std::size_t>(m_bar->currentIndex()));
    const int below = folded ? bar : std::max(qRound(share * height()), 11 * fontMetrics().height());
    // On a small screen a page that wants half of the height takes all of it: the rest would be too low for a map.
    const bool takesAll = !folded && share >= 0.5 && height() < linesForDetails * fontMetrics().height();
    setSizes({takesAll ? 0 : std::max(1, height() - below), below});
}

} // namespace ndtune
