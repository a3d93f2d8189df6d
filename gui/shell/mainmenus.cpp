#include "gui/shell/mainwindow.h"

#include "engine/base/installation.h"
#include "engine/qt/qtext.h"
#include "engine/session/export.h"
#include "gui/browser/kernelbrowser.h"
#include "gui/shell/banner.h"
#include "gui/shell/dialogs.h"
#include "gui/shell/look.h"
#include "gui/shell/manualwindow.h"
#include "gui/shell/searchcontrols.h"
#include "gui/shell/searchoptions.h"
#include "gui/shell/tablelink.h"
#include "gui/source/launchpanel.h"
#include "gui/source/sourcepanel.h"
#include "gui/table/tablepanel.h"

#include <QActionGroup>
#include <QApplication>
#include <QClipboard>
#include <QDockWidget>
#include <QFileDialog>
#include <QMenuBar>
#include <QMessageBox>
#include <QSettings>
#include <QTabWidget>
#include <QToolBar>

namespace ndtune {

QAction* MainWindow::enabledWhen(QAction* action, std::function<bool()> condition)
{
    const auto update = [action, condition = std::move(condition)] { action->setEnabled(condition()); };
    connect(&m_workbench, &Workbench::currentChanged, action, update);
    connect(&m_workbench, &Workbench::entryChanged, action, update);
    connect(&m_workbench.engine(), &Engine::activityChanged, action, update);
    update();
    return action;
}

void MainWindow::buildFileMenu(QToolBar& tools)
{
    QMenu* menu = menuBar()->addMenu("&File");
    tools.addAction(menu->addAction(namedIcon("open"), "&Open…", QKeySequence::Open, this, &MainWindow::askToOpenFile));
    menu->addAction("Open Capture &Folder…", this, [this] {
        if (const QString folder = QFileDialog::getExistingDirectory(this, "Open Capture"); !folder.isEmpty())
            m_workbench.open(folder);
    });
    QMenu* recent = menu->addMenu("Open &Recent");
    connect(recent, &QMenu::aboutToShow, this, [this, recent] {
        recent->clear();
        for (const QString& path : m_workbench.recentFiles())
            recent->addAction(QString(path).replace('&', "&&"), this, [this, path] { m_workbench.open(path); });
        recent->addSeparator();
        recent->addAction("&Earlier Runs…", this, [this] {
            const QString path =
                QFileDialog::getOpenFileName(this, "Earlier Runs", Workbench::journalFolder(), "Runs (*.jsonl)");
            if (!path.isEmpty())
                m_workbench.open(path);
        });
    });
    menu->addSeparator();
    const auto hasRuns = [this] { return !m_workbench.shownRuns().empty(); };
    enabledWhen(menu->addAction("Save R&un As…", Qt::CTRL | Qt::ALT | Qt::Key_S, this,
                                [this] {
                                    const QString path =
                                        askToSave(this, "Save Run", m_workbench.entry()->name.section('.', 0, 0),
                                                  "Runs (*.jsonl)");
                                    if (!path.isEmpty())
                                        m_workbench.saveRuns(path);
                                }),
                hasRuns);
    QMenu* exports = menu->addMenu("&Export Run");
    enabledWhen(exports->menuAction(), hasRuns);
    for (const ExportFormat& format : exportFormats())
        exports->addAction(toQt(format.name + ": " + format.description) + "…", this,
                           [this, format] { exportRuns(format); });
    menu->addSeparator();
    menu->addActions(m_table->fileActions());
    menu->addSeparator();
    menu->addAction("&Quit", Qt::CTRL | Qt::Key_Q, this, &QWidget::close);

    QAction* capture =
        tools.addAction(namedIcon("capture"), "Capture", this, [this] { runProgram(ProgramDialog::Purpose::Capture); });
    capture->setToolTip("Record the kernels of a program");
}

void MainWindow::buildEditMenu()
{
    QMenu* menu = menuBar()->addMenu("&Edit");
    menu->addActions(m_table->editActions());
    QAction* separator = menu->addSeparator();
    // Undo and Paste act on the source while that has the keyboard, and otherwise on the table.
    connect(qApp, &QApplication::focusChanged, m_source, [this, menu, separator](const QWidget*, const QWidget* now) {
        if (!now || now == menuBar() || now->window() != this)
            return;
        const QList<QAction*> wanted = m_source->isAncestorOf(now) ? m_source->editActions() : m_table->editActions();
        if (menu->actions().first() == wanted.first())
            return;
        while (menu->actions().first() != separator)
            menu->removeAction(menu->actions().first());
        menu->insertActions(separator, wanted);
    });
    enabledWhen(menu->addAction("Copy as Co&mmand", Qt::CTRL | Qt::SHIFT | Qt::Key_C, this,
                                [this] {
                                    QApplication::clipboard()->setText(m_workbench.command(tablePath()));
                                    emit m_workbench.noticed(Notice::Note,
                                                             "Copied: " + m_workbench.command(tablePath()));
                                }),
                [this] { return m_workbench.entry() && m_workbench.entry()->state; });
    menu->addAction("Find a &Kernel", Qt::CTRL | Qt::Key_K, this, [this] {
        bringUp(m_browser);
        m_browser->setFocus(Qt::ShortcutFocusReason);
    });
}

void MainWindow::buildViewMenu()
{
    QMenu* menu = menuBar()->addMenu("&View");
    for (int tab = 0; tab < m_tabs->count(); ++tab) {
        menu->addAction(m_tabs->tabText(tab), QKeySequence(QString("Ctrl+%1").arg(tab + 1)), this, [this, tab] {
            m_tabs->setCurrentIndex(tab);
            m_tabs->currentWidget()->setFocus();
        });
    }
    menu->addAction("Start Pa&ge", Qt::CTRL | Qt::Key_0, this, [this] { m_workbench.show(nullptr); });
    menu->addSeparator();
    for (const QDockWidget* dock : m_docks)
        menu->addAction(dock->toggleViewAction());
    menu->addAction("&Reset Layout", this, &MainWindow::resetLayout);
    menu->addSeparator();
    QMenu* themes = menu->addMenu("&Palette");
    auto* group = new QActionGroup(this);
    for (const QString name : {"System", "Light", "Dark"}) {
        const auto theme = static_cast<Theme>(group->actions().size());
        QAction* action = group->addAction(themes->addAction("&" + name, this, [name, theme] {
            QSettings().setValue("palette", name);
            applyTheme(theme);
        }));
        action->setCheckable(true);
        if (QSettings().value("palette", "System") == name) {
            action->setChecked(true);
            applyTheme(theme);
        }
    }
}

void MainWindow::buildTuneMenu(QToolBar& tools)
{
    QMenu* menu = menuBar()->addMenu("&Tune");
    QAction* tune = menu->addAction(namedIcon("tune"), "&Tune", Qt::Key_F5, m_browser, &KernelBrowser::tuneSelected);
    tune->setObjectName("tune");
    tune->setToolTip("Tune the kernels selected in the browser (F5)");
    enabledWhen(tune, [this] { return m_workbench.entry() && m_workbench.entry()->state; });
    QAction* stop = menu->addAction(namedIcon("stop"), "&Stop", Qt::SHIFT | Qt::Key_F5, &m_workbench, &Workbench::stop);
    stop->setObjectName("stop");
    stop->setToolTip("Stop, and empty the queue. Nothing measured is lost. (Shift+F5)");
    enabledWhen(stop, [this] { return !m_workbench.engine().activity().isEmpty(); });
    enabledWhen(menu->addAction("&Resume", this,
                                [this] { m_workbench.tune(m_workbench.entry(), {.resumeFrom = m_workbench.run()}); }),
                [this] {
                    const RunPointer& run = m_workbench.run();
                    return m_workbench.canMeasure() && run->isInterrupted() && !run->journal.isEmpty();
                });
    enabledWhen(menu->addAction(namedIcon("add"), "&Add to Table", Qt::CTRL | Qt::Key_T, this,
                                [this] {
                                    if (m_tableLink->addWinners())
                                        bringUp(m_table);
                                }),
                [this] { return m_workbench.run() && m_workbench.run()->hasChoice(); });
    menu->addSeparator();
    menu->addAction("Tr&y a Size", Qt::CTRL | Qt::Key_L, this, [this] {
        bringUp(m_selection);
        m_selection->setFocus(Qt::ShortcutFocusReason);
    });
    enabledWhen(menu->addAction(namedIcon("measure"), "&Measure the Selection", Qt::CTRL | Qt::Key_M, this,
                                [this] {
                                    if (const auto selected = m_workbench.selected())
                                        m_workbench.measure({*selected});
                                }),
                [this] { return m_workbench.canMeasure(); });
    enabledWhen(menu->addAction("Run the Pipe&line", Qt::Key_F6, this,
                                [this] {
                                    m_tabs->setCurrentWidget(m_launch);
                                    m_workbench.commitEdits([this] { m_launch->launch(); });
                                }),
                [this] { return m_workbench.entry() && m_workbench.entry()->isProblem(); });
    menu->addSeparator();
    menu->addAction(namedIcon("capture"), "&Capture a Program…", this,
                    [this] { runProgram(ProgramDialog::Purpose::Capture); });
    menu->addAction("Apply the Table to a &Program…", this, [this] { runProgram(ProgramDialog::Purpose::Apply); });
    menu->addSeparator();
    m_controls = new SearchControls(m_workbench);
    QAction* options = menu->addAction(namedIcon("options"), "&Options…", Qt::CTRL | Qt::Key_Comma, this,
                                       [this] { editSearchOptions(this, m_workbench); });
    menu->addAction("Remote &Devices…", m_controls, &SearchControls::editRemotes);
    menu->addAction("&Find Devices Again", &m_workbench, &Workbench::findDevicesAgain);

    tools.addSeparator();
    tools.addWidget(m_controls);
    tools.addAction(options);
    tools.addSeparator();
    tools.addActions({tune, stop});
    menuBar()->addMenu("Ta&ble")->addActions(m_table->toolActions());
}

void MainWindow::buildHelpMenu()
{
    QMenu* menu = menuBar()->addMenu("&Help");
    menu->addAction(namedIcon("help"), "&Manual", Qt::Key_F1, this, [this] { showManual("index.md"); });
    menu->addAction("&Tour of the Window", this, [this] { showManual("tour.md"); });
    menu->addAction("&Reading the Plots", this, [this] { showManual("reading-the-plots.md"); });
    menu->addSeparator();
    menu->addAction("&About NDTune", this, [this] {
        QMessageBox::about(this, "About NDTune",
                           "<h3>NDTune " + toQt(version()) +
                               "</h3>A workbench for tuning OpenCL kernels.<p>It draws with Qt " + qVersion() +
                               " and QCustomPlot, which is under the GPL, version 3 or later.");
    });
}

void MainWindow::askToOpenFile()
{
    const QString path = askToOpen(this, "Open",
                                   "Kernels, problems, runs and tables (*.cl *.toml *.jsonl *.json *.csv);;"
                                   "A photo for the current kernel (*.png *.jpg *.jpeg);;All files (*)");
    if (!path.isEmpty())
        m_workbench.open(path);
}

void MainWindow::exportRuns(const ExportFormat& format)
{
    const QString path = format.ending.empty()
                             ? QFileDialog::getExistingDirectory(this, "Export Into a Folder")
                             : askToSave(this, "Export Run", m_workbench.entry()->name.section('.', 0, 0),
                                         toQt(format.name + " (*" + format.ending + ")"));
    if (!path.isEmpty())
        m_workbench.exportRuns(format.name, path);
}

void MainWindow::runProgram(ProgramDialog::Purpose purpose)
{
    if (!m_program)
        m_program = new ProgramDialog(m_workbench, this);
    m_program->present(purpose, tablePath());
    if (purpose != ProgramDialog::Purpose::Capture && m_table->isModified())
        m_banner->post(Notice::Warning,
                       "The table has unsaved edits. A program gets the table's file, so save it first.");
}

void MainWindow::showManual(const QString& page)
{
    if (!m_manual)
        m_manual = new ManualWindow(this);
    m_manual->showPage(page);
}

QString MainWindow::tablePath() const
{
    return m_table->currentFile();
}

} // namespace ndtune
