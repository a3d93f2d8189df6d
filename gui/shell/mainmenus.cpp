#include "gui/shell/mainmenus.h"

#include "engine/base/installation.h"
#include "engine/qt/qtext.h"
#include "engine/session/export.h"
#include "gui/browser/searchoptions.h"
#include "gui/model/tunemarked.h"
#include "gui/program/programworkspace.h"
#include "gui/shell/devicebox.h"
#include "gui/shell/kernelworkspace.h"
#include "gui/shell/mainwindow.h"
#include "gui/shell/messagepane.h"
#include "gui/source/sourcepanel.h"
#include "gui/table/tablepanel.h"
#include "gui/widgets/detailtabs.h"
#include "gui/widgets/dialogs.h"
#include "gui/widgets/look.h"

#include <QAction>
#include <QActionGroup>
#include <QApplication>
#include <QClipboard>
#include <QDesktopServices>
#include <QFileDialog>
#include <QKeySequence>
#include <QMenu>
#include <QMenuBar>
#include <QMessageBox>
#include <QSizePolicy>
#include <QTabBar>
#include <QToolBar>
#include <QToolButton>
#include <QUrl>

namespace ndtune {

namespace {

/// Marks the first letter that no other entry of the menu has taken.
QString withFreeMnemonic(QString text, QString& usedLetters)
{
    for (qsizetype at = 0; at < text.size(); ++at) {
        if (!usedLetters.contains(text[at], Qt::CaseInsensitive)) {
            usedLetters += text[at];
            return text.insert(at, '&');
        }
    }
    return text;
}

} // namespace

MainMenus::MainMenus(MainWindow& window, Models& models) : QObject(&window), m_window(window), m_models(models)
{
    QAction* report = addFileMenu();
    addEditMenu();
    addViewMenu();
    QWidget* deviceBox = nullptr;
    const QList<QAction*> search = addTuneMenu(deviceBox);
    QMenu* table = window.menuBar()->addMenu("Ta&ble");
    table->addActions(window.tables().toolActions());
    table->setToolTipsVisible(true);
    addHelpMenu();

    QToolBar* tools = window.addToolBar("Tool Bar");
    tools->setMovable(false);
    tools->setIconSize({18, 18});
    tools->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    auto* gap = new QWidget;
    gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    tools->addWidget(&window.workspaceBar());
    tools->addSeparator();
    tools->addAction(findChild<QAction*>("open"));
    tools->addWidget(gap);
    tools->addWidget(deviceBox);
    tools->addActions(search);
    tools->addSeparator();
    tools->addAction(report);
    for (QToolButton* button : tools->findChildren<QToolButton*>())
        button->setFocusPolicy(Qt::TabFocus);
}

QAction* MainMenus::enabledWhen(QAction* action, std::function<bool()> condition)
{
    const auto update = [action, condition = std::move(condition)] { action->setEnabled(condition()); };
    connect(&m_models.selection, &Selection::changed, this, update);
    connect(&m_models.jobs, &Jobs::activityChanged, this, update);
    connect(&m_models.program, &ProgramTuning::changed, this, update);
    connect(&m_window.workspaceBar(), &QTabBar::currentChanged, this, update);
    update();
    return action;
}

QAction* MainMenus::addFileMenu()
{
    OpenWork& work = m_models.work;
    QMenu* menu = m_window.menuBar()->addMenu("&File");
    QAction* open =
        menu->addAction(namedIcon("open"), "&Open…", QKeySequence::Open, &m_window, &MainWindow::askToOpenFiles);
    open->setObjectName("open");
    open->setParent(this);
    menu->addAction("New Problem from a &Kernel…", this, [this, &work] {
        if (const QString path = askToOpen(&m_window, "New Problem", "OpenCL C (*.cl);;All files (*)"); !path.isEmpty())
            emit work.kernelSourceOpened(path);
    });
    menu->addAction("Open Capture &Folder…", this, [this, &work] {
        if (const QString folder = QFileDialog::getExistingDirectory(&m_window, "Open Capture"); !folder.isEmpty())
            work.open(folder);
    });
    QMenu* recent = menu->addMenu("Open &Recent");
    connect(recent, &QMenu::aboutToShow, this, [this, recent, &work] {
        recent->clear();
        for (const QString& path : work.recentFiles())
            recent->addAction(menuText(path), this, [&work, path] { work.open(path); });
        recent->addSeparator();
        recent->addAction("&Earlier Runs…", this, [this, &work] {
            for (const QString& path :
                 QFileDialog::getOpenFileNames(&m_window, "Earlier Runs", journalFolder(), "Runs (*.jsonl)"))
                work.open(path);
        });
    });
    menu->addSeparator();
    const auto hasRuns = [this] { return !m_models.selection.shownRuns().empty(); };
    const auto saveRuns = [this] {
        if (const QString path = askToSave(&m_window, "Save Run", fileStem(), "Runs (*.jsonl)"); !path.isEmpty())
            m_models.exports.saveRuns(path, m_models.selection.shownRuns());
    };
    enabledWhen(menu->addAction("Save R&un As…", Qt::CTRL | Qt::ALT | Qt::Key_S, this, saveRuns), hasRuns);
    QAction* report =
        menu->addAction(namedIcon("report"), "Re&port…", Qt::CTRL | Qt::Key_R, this, &MainMenus::writeReport);
    report->setObjectName("report");
    report->setToolTip("Write the shown program's or kernel's result as one HTML file (Ctrl+R)");
    enabledWhen(report, [this, hasRuns] {
        return m_window.workspace() == Workspace::Program ? m_models.program.report() && !m_models.program.isRunning()
                                                          : hasRuns();
    });
    QMenu* exports = menu->addMenu("&Export Run");
    enabledWhen(exports->menuAction(), hasRuns);
    for (const ExportFormat& format : exportFormats())
        exports->addAction(toQt(format.name + ": " + format.description) + "…", this,
                           [this, format] { exportRuns(format); });
    menu->addSeparator();
    menu->addActions(m_window.tables().fileActions());
    menu->addSeparator();
    menu->addAction("&Quit", Qt::CTRL | Qt::Key_Q, &m_window, &QWidget::close);
    return report;
}

void MainMenus::addEditMenu()
{
    QMenu* menu = m_window.menuBar()->addMenu("&Edit");
    menu->addActions(m_window.kernel().source().editActions());
    QAction* separator = menu->addSeparator();
    // Undo and Paste act on the table in its workspace, and otherwise on the source.
    connect(&m_window.workspaceBar(), &QTabBar::currentChanged, this, [this, menu, separator] {
        while (menu->actions().first() != separator)
            menu->removeAction(menu->actions().first());
        menu->insertActions(separator, m_window.workspace() == Workspace::Tables
                                           ? m_window.tables().editActions()
                                           : m_window.kernel().source().editActions());
    });
    const TargetPointer& target = m_models.selection.target();
    const auto copyCommand = [this, &target] {
        const QString command =
            tuneCommand(*target, m_models.tuning.options(), m_models.devices, m_models.tables.current().path());
        QApplication::clipboard()->setText(command);
        m_models.messages.note("Copied: " + command);
    };
    enabledWhen(menu->addAction("Copy as Co&mmand", Qt::CTRL | Qt::SHIFT | Qt::Key_C, this, copyCommand),
                [&target] { return target && target->summary(); });
    menu->addAction("Find a &Kernel", Qt::CTRL | Qt::Key_K, this, [this] {
        m_window.showWorkspace(Workspace::Kernel);
        m_window.kernel().focusFilter();
    });
}

void MainMenus::addViewMenu()
{
    QMenu* menu = m_window.menuBar()->addMenu("&View");
    for (int tab = 0; tab < m_window.workspaceBar().count(); ++tab) {
        menu->addAction("&" + m_window.workspaceBar().tabText(tab), QKeySequence(QString("Ctrl+%1").arg(tab + 1)), this,
                        [this, tab] { m_window.showWorkspace(static_cast<Workspace>(tab)); });
    }
    menu->addAction("Start Pa&ge", Qt::CTRL | Qt::Key_0, this, [this] {
        m_window.showWorkspace(Workspace::Kernel);
        m_models.selection.show(nullptr);
    });
    menu->addSeparator();
    menu->addAction("&Map", Qt::CTRL | Qt::Key_E, this, [this] {
        m_window.showWorkspace(Workspace::Kernel);
        m_window.kernel().focusMap();
    });
    DetailTabs& details = m_window.kernel().details();
    QMenu* pages = menu->addMenu("&Details");
    QString usedLetters;
    for (int tab = 0; tab < details.bar().count(); ++tab) {
        QAction* show =
            pages->addAction(withFreeMnemonic(details.bar().tabText(tab), usedLetters), this, [this, &details, tab] {
                m_window.showWorkspace(Workspace::Kernel);
                details.bar().setCurrentIndex(tab);
                details.setFolded(false);
                details.openPage()->setFocus();
            });
        enabledWhen(show,
                    [this, &details, tab] { return m_models.selection.target() && details.bar().isTabVisible(tab); });
    }
    menu->addAction("&Fold or Unfold the Details", Qt::Key_F4, this,
                    [&details] { details.setFolded(details.openPage() != nullptr); });
    menu->addSeparator();
    menu->addActions(m_window.messagePane().toggles());
    menu->addAction("&Reset Layout", this, [this] {
        m_models.settings.removeGroup("kernel");
        m_window.kernel().resetLayout();
    });
    QMenu* themes = menu->addMenu("P&alette");
    auto* group = new QActionGroup(this);
    for (const QString name : {"System", "Light", "Dark"}) {
        const auto theme = static_cast<Theme>(group->actions().size());
        QAction* action = group->addAction(themes->addAction("&" + name, this, [this, name, theme] {
            m_models.settings.setValue("palette", name);
            applyTheme(theme);
        }));
        action->setCheckable(true);
        if (m_models.settings.value("palette", "System") == name) {
            action->setChecked(true);
            applyTheme(theme);
        }
    }
}

QList<QAction*> MainMenus::addTuneMenu(QWidget*& deviceBox)
{
    Models& models = m_models;
    const TargetPointer& target = models.selection.target();
    const RunPointer& run = models.selection.run();
    QMenu* menu = m_window.menuBar()->addMenu("&Tune");
    QAction* tune = menu->addAction(namedIcon("tune"), "&Tune", Qt::Key_F5, this, [this, &models] {
        if (m_window.workspace() == Workspace::Program)
            return m_window.program().start();
        if (m_window.workspace() == Workspace::Tables)
            return m_window.tables().action("retune")->trigger();
        m_window.showWorkspace(Workspace::Kernel);
        tuneMarked(models.selection, models.tuning);
    });
    tune->setObjectName("tune");
    tune->setToolTip(
        "Tune what is in front: the program, the kernels selected in My work, or the table's selected rows (F5)");
    QAction* retune = m_window.tables().action("retune");
    const auto canTune = [this, &target, retune] {
        const Workspace shown = m_window.workspace();
        return shown == Workspace::Program  ? !m_models.program.isRunning()
               : shown == Workspace::Tables ? retune->isEnabled()
                                            : target && target->summary();
    };
    enabledWhen(tune, canTune);
    connect(retune, &QAction::enabledChanged, this, [tune, canTune] { tune->setEnabled(canTune()); });
    QAction* stop =
        menu->addAction(namedIcon("stop"), "&Stop", Qt::SHIFT | Qt::Key_F5, &models.tuning, &Tuning::stopAll);
    stop->setObjectName("stop");
    stop->setToolTip("Stop, and empty the queue. Nothing measured is lost. (Shift+F5)");
    enabledWhen(stop, [&models] { return !models.jobs.activity().isEmpty(); });
    enabledWhen(menu->addAction("&Resume", this, [&] { models.tuning.resume(target, run); }),
                [&] { return run && models.tuning.canResume(*target, *run); });
    enabledWhen(menu->addAction(namedIcon("add"), "&Add to Table", Qt::CTRL | Qt::Key_T, this,
                                [&] { models.rows.addWinners(models.tables.current()); }),
                [&] { return run && run->hasChoice() && !target->isStale(*run); });
    menu->addSeparator();
    menu->addAction("Tr&y a Size", Qt::CTRL | Qt::Key_L, this, [this] {
        m_window.showWorkspace(Workspace::Kernel);
        m_window.kernel().focusTypedSize();
    });
    enabledWhen(menu->addAction(namedIcon("measure"), "&Measure the Selection", Qt::CTRL | Qt::Key_M, this,
                                [&] { models.measuring.measure({*run->selected()}); }),
                [&] { return models.measuring.isPossible() && run->selected(); });
    const auto runStages = [this] {
        m_window.showWorkspace(Workspace::Kernel);
        m_window.kernel().runStages();
    };
    enabledWhen(menu->addAction("Run A&ll Stages", Qt::Key_F6, this, runStages),
                [&] { return target && target->isProblem(); });
    menu->addSeparator();
    auto* devices = new DeviceBox(models.devices);
    deviceBox = devices;
    menu->addAction(namedIcon("options"), "&Options…", Qt::CTRL | Qt::Key_Comma, this,
                    [this] { editSearchOptions(&m_window, m_models.tuning); });
    QAction* explain = menu->addAction("&Explain Automatically", &models.explanations, &Explanations::setEnabled);
    explain->setCheckable(true);
    explain->setChecked(models.explanations.isEnabled());
    menu->addAction("Remote &Devices…", devices, &DeviceBox::editRemotes);
    menu->addAction("&Find Devices Again", &models.devices, &Devices::searchAgain);
    return {tune, stop};
}

void MainMenus::addHelpMenu()
{
    QMenu* menu = m_window.menuBar()->addMenu("&Help");
    menu->addAction(namedIcon("help"), "&Manual", Qt::Key_F1, this, [this] { m_window.showManual("index.md"); });
    menu->addAction("&Tour of the Window", this, [this] { m_window.showManual("tour.md"); });
    menu->addAction("&Reading the Plots", this, [this] { m_window.showManual("reading-the-plots.md"); });
    menu->addSeparator();
    menu->addAction("&About NDTune", this, [this] {
        QMessageBox::about(&m_window, "About NDTune",
                           "<h3>NDTune " + toQt(version()) +
                               "</h3>A workbench for tuning OpenCL kernels.<p>It draws with Qt " + qVersion() +
                               " and QCustomPlot, which is under the GPL, version 3 or later.");
    });
}

QString MainMenus::fileStem() const
{
    return m_models.selection.target()->name().section('.', 0, 0);
}

void MainMenus::exportRuns(const ExportFormat& format)
{
    const QString path = format.ending.empty() ? QFileDialog::getExistingDirectory(&m_window, "Export Into a Folder")
                                               : askToSave(&m_window, "Export Run", fileStem(),
                                                           toQt(format.name + " (*" + format.ending + ")"));
    if (!path.isEmpty())
        m_models.exports.exportRuns(format.name, path, m_models.selection.shownRuns());
}

void MainMenus::writeReport()
{
    const bool ofProgram = m_window.workspace() == Workspace::Program;
    const QString path = askToSave(&m_window, "Write a Report", ofProgram ? "report" : fileStem(), "Web page (*.html)");
    if (path.isEmpty())
        return;
    const auto offerToOpen = [this](const QString& file) {
        m_models.messages.post({Finding::Level::Note,
                                "The report is in " + file + ".",
                                {{"Open It", [file] { QDesktopServices::openUrl(QUrl::fromLocalFile(file)); }}}});
    };
    if (ofProgram)
        m_models.program.saveReport(path, offerToOpen);
    else
        m_models.exports.exportRuns("html", path, m_models.selection.shownRuns(), offerToOpen);
}

} // namespace ndtune
