#include "gui/shell/mainwindow.h"

#include "gui/browser/kernelform.h"
#include "gui/shell/banner.h"
#include "gui/source/problemlist.h"
#include "gui/source/sourcepanel.h"
#include "gui/table/tablepanel.h"

#include <QDockWidget>
#include <QPlainTextEdit>
#include <QStatusBar>
#include <QTabWidget>
#include <QTime>

namespace ndtune {

void MainWindow::connectMessages()
{
    const auto log = [this](const QString& text) {
        m_log->appendPlainText(QTime::currentTime().toString("HH:mm:ss  ") + text.left(20000));
    };
    connect(&m_workbench, &Workbench::logged, this, log);
    connect(&m_workbench, &Workbench::noticed, this, [this, log](Notice level, const QString& text) {
        log(text);
        if (level == Notice::Note || !m_banner->post(level, text))
            statusBar()->showMessage(text.simplified(), 8000);
    });
    connect(&m_workbench, &Workbench::retrying, this, [this] {
        m_banner->hide();
        emit m_workbench.diagnosed({});
    });
    connect(m_banner, &Banner::detailsRequested, this, [this] { bringUp(m_log); });
    connect(&m_workbench, &Workbench::diagnosed, this, [this](const QString& text) {
        const bool had = m_problems->topLevelItemCount() > 0;
        const bool placed = m_problems->showFailure(text);
        const int count = m_problems->topLevelItemCount();
        m_problems->parentWidget()->setWindowTitle(count ? QString("Problems (%1)").arg(count) : "Problems");
        if (had && text.isEmpty()) {
            m_banner->hide();
            if (!m_problems->visibleRegion().isEmpty())
                bringUp(m_table);
        }
        if (placed) {
            bringUp(m_problems);
            m_problems->goToFirst();
        }
    });
    connect(&m_workbench, &Workbench::sourceRequested, this, [this](const QString& path, int line, int column) {
        if (m_source->showPlace(path, line, column))
            m_tabs->setCurrentWidget(m_source);
    });
    auto* tableDock = qobject_cast<QDockWidget*>(m_table->parentWidget());
    connect(&m_workbench, &Workbench::tableRequested, this, [this, tableDock] {
        bringUp(m_table);
        // With no kernel in view, the table is what the user came for.
        if (!m_workbench.entry() && tableDock->height() < height() * 45 / 100) {
            m_usualTableHeight = m_usualTableHeight.value_or(std::max(tableDock->height(), height() * 28 / 100));
            resizeDocks({tableDock}, {height() * 45 / 100}, Qt::Vertical);
        }
    });
    connect(&m_workbench, &Workbench::currentChanged, this, [this, tableDock] {
        if (m_workbench.entry() && m_usualTableHeight)
            resizeDocks({tableDock}, {*std::exchange(m_usualTableHeight, std::nullopt)}, Qt::Vertical);
    });
    connect(&m_workbench, &Workbench::kernelSourceRequested, this,
            [this](const QString& path) { KernelForm::openFor(path, m_workbench, this); });
}

} // namespace ndtune
