#include "gui/shell/mainwindow.h"

#include "gui/browser/kernelbrowser.h"
#include "gui/browser/setuppanel.h"
#include "gui/plots/chartpanel.h"
#include "gui/plots/resultspanel.h"
#include "gui/shell/activity.h"
#include "gui/shell/banner.h"
#include "gui/shell/devicepanel.h"
#include "gui/shell/look.h"
#include "gui/shell/quitprompt.h"
#include "gui/shell/searchcontrols.h"
#include "gui/shell/startpage.h"
#include "gui/shell/tablelink.h"
#include "gui/source/launchpanel.h"
#include "gui/source/outputpanel.h"
#include "gui/source/problemlist.h"
#include "gui/source/sourcepanel.h"
#include "gui/space/comparepanel.h"
#include "gui/space/selectionpanel.h"
#include "gui/space/spacepanel.h"
#include "gui/space/verdictpanel.h"
#include "gui/table/tablepanel.h"

#include <QApplication>
#include <QBoxLayout>
#include <QCloseEvent>
#include <QDockWidget>
#include <QFileInfo>
#include <QMimeData>
#include <QPlainTextEdit>
#include <QScreen>
#include <QSettings>
#include <QSplitter>
#include <QStackedWidget>
#include <QStatusBar>
#include <QTabWidget>
#include <QToolBar>

namespace ndtune {
namespace {

/// A saved layout of another version is ignored.
constexpr int layoutVersion = 1;

} // namespace

MainWindow::MainWindow()
{
    setWindowIcon(namedIcon("ndtune"));
    setAcceptDrops(true);
    buildCentre();
    buildDocks();
    connectMessages();

    QToolBar* tools = addToolBar("Tool Bar");
    tools->setObjectName("tools");
    tools->setMovable(false);
    tools->setIconSize({18, 18});
    tools->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    buildFileMenu(*tools);
    buildEditMenu();
    buildViewMenu();
    buildTuneMenu(*tools);
    buildHelpMenu();
    showActivity(*statusBar(), m_workbench);
    m_workbench.commitEdits = [this](const std::function<void()>& then) {
        m_controls->finishTyping();
        m_setup->finishTyping();
        m_source->saveAll(then);
    };

    connect(&m_workbench, &Workbench::currentChanged, this, &MainWindow::updateTitle);
    connect(&m_workbench, &Workbench::entryChanged, this, &MainWindow::updateTitle);
    connect(m_table, &TablePanel::modifiedChanged, this, &MainWindow::updateTitle);
    connect(m_source, &SourcePanel::modifiedChanged, this, &MainWindow::updateTitle);
    updateTitle();
}

MainWindow::~MainWindow()
{
    // The panels hold on to the workbench, a member, so they go first.
    for (const QObject* sender :
         std::initializer_list<QObject*>{&m_workbench, &m_workbench.engine(), m_table, m_source})
        sender->disconnect();
    m_tabs->disconnect(this);
    qApp->disconnect(m_source);
    qDeleteAll(m_docks);
    delete centralWidget();
}

void MainWindow::buildCentre()
{
    m_tabs = new QTabWidget;
    m_tabs->setDocumentMode(true);
    m_tabs->setAccessibleName("Views");
    m_tabs->addTab(new SpacePanel(m_workbench), "Space");
    m_tabs->addTab(new ResultsPanel(m_workbench), "Results");
    m_tabs->addTab(m_source = new SourcePanel(m_workbench), "Source");
    m_tabs->addTab(new OutputPanel(m_workbench), "Output");
    m_tabs->addTab(m_launch = new LaunchPanel(m_workbench), "Pipeline");
    // The keys then belong to the view that was asked for: Ctrl+S and Ctrl+F to the source.
    connect(
        m_tabs, &QTabWidget::tabBarClicked, this, [this] { m_tabs->currentWidget()->setFocus(); },
        Qt::QueuedConnection);
    auto* charts = new ChartPanel(m_workbench);
    m_splitter = new QSplitter(Qt::Vertical);
    m_splitter->addWidget(m_tabs);
    m_splitter->addWidget(charts);
    m_splitter->setStretchFactor(0, 2);
    m_splitter->setStretchFactor(1, 1);
    m_splitter->setCollapsible(0, false);
    // Source and pictures need the height more than the plots do.
    connect(m_tabs, &QTabWidget::currentChanged, this, [charts](int tab) { charts->setVisible(tab < 2); });

    auto* verdict = new VerdictPanel(m_workbench);
    connect(verdict, &VerdictPanel::addToTableRequested, this, [this] {
        if (m_tableLink->addWinners())
            bringUp(m_table);
    });
    auto* work = new QWidget;
    QBoxLayout* workLayout = column({verdict, m_splitter});
    workLayout->setStretch(1, 1);
    workLayout->setSpacing(0);
    work->setLayout(workLayout);

    auto* start = new StartPage(m_workbench);
    connect(start, &StartPage::openRequested, this, &MainWindow::askToOpenFile);
    connect(start, &StartPage::captureRequested, this, [this] { runProgram(ProgramDialog::Purpose::Capture); });
    connect(start, &StartPage::tourRequested, this, [this] { showManual("tour.md"); });
    m_pages = new QStackedWidget;
    m_pages->addWidget(start);
    m_pages->addWidget(work);
    connect(&m_workbench, &Workbench::currentChanged, this,
            [this] { m_pages->setCurrentIndex(m_workbench.entry() ? 1 : 0); });

    auto* centre = new QWidget;
    QBoxLayout* layout = column({m_banner = new Banner, m_pages});
    layout->setStretch(1, 1);
    layout->setSpacing(0);
    centre->setLayout(layout);
    setCentralWidget(centre);
}

QDockWidget* MainWindow::addDock(const QString& title, QWidget* content, Qt::DockWidgetArea area)
{
    auto* dock = new QDockWidget(title, this);
    dock->setObjectName(title);
    dock->setWidget(content);
    addDockWidget(area, dock);
    m_docks << dock;
    return dock;
}

void MainWindow::buildDocks()
{
    setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
    setDockOptions(AllowTabbedDocks | AllowNestedDocks);
    auto* selection = new SelectionPanel(m_workbench);
    m_selection = selection;
    m_table = new TablePanel;
    m_tableLink = new TableLink(m_workbench, *m_table);
    connect(selection, &SelectionPanel::addToTableRequested, this, [this] {
        if (m_tableLink->addSelected())
            bringUp(m_table);
    });
    m_log = new QPlainTextEdit;
    m_log->setReadOnly(true);
    m_log->setMaximumBlockCount(5000);
    m_log->setAccessibleName("Log");
    m_log->setFont(QFont("Monospace", font().pointSize()));

    addDock("Kernels", m_browser = new KernelBrowser(m_workbench), Qt::LeftDockWidgetArea);
    addDock("Setup", m_setup = new SetupPanel(m_workbench), Qt::LeftDockWidgetArea);
    const auto addTabbed = [this](Qt::DockWidgetArea area,
                                  std::initializer_list<std::pair<const char*, QWidget*>> pages) {
        QDockWidget* first = nullptr;
        for (const auto& [title, content] : pages) {
            QDockWidget* dock = addDock(title, content, area);
            if (first)
                tabifyDockWidget(m_docks[m_docks.size() - 2], dock);
            else
                first = dock;
            // A tab names the dock well enough, and a small screen needs the height.
            if (area == Qt::BottomDockWidgetArea)
                dock->setFeatures(dock->features() | QDockWidget::DockWidgetVerticalTitleBar);
        }
        first->raise();
    };
    addTabbed(Qt::RightDockWidgetArea, {{"Selected", selection},
                                        {"Compare", new ComparePanel(m_workbench)},
                                        {"Device", new DevicePanel(m_workbench)}});
    addTabbed(Qt::BottomDockWidgetArea,
              {{"Table", m_table}, {"Problems", m_problems = new ProblemList(m_workbench)}, {"Log", m_log}});
}

void MainWindow::bringUp(QWidget* panel)
{
    panel->parentWidget()->show();
    panel->parentWidget()->raise();
}

void MainWindow::resetLayout()
{
    if (!m_defaultLayout.isEmpty())
        restoreState(m_defaultLayout, layoutVersion);
    const auto dock = [this](const char* name) { return findChild<QDockWidget*>(name); };
    const int letter = fontMetrics().horizontalAdvance('n');
    resizeDocks({dock("Kernels"), dock("Selected")}, {32 * letter, 32 * letter}, Qt::Horizontal);
    resizeDocks({dock("Kernels"), dock("Setup")}, {height() / 2, height() * 2 / 5}, Qt::Vertical);
    resizeDocks({dock("Table")}, {height() / 5}, Qt::Vertical);
    m_splitter->setSizes({600, 330});
}

void MainWindow::start(const QStringList& files)
{
    const QSettings settings;
    if (!restoreGeometry(settings.value("window/geometry").toByteArray()))
        resize(QSize(1500, 950).boundedTo(screen()->availableSize() - QSize(4, 30)));
    m_defaultLayout = saveState(layoutVersion);
    if (restoreState(settings.value("window/docks").toByteArray(), layoutVersion))
        m_splitter->restoreState(settings.value("window/splitter").toByteArray());
    else
        resetLayout();
    show();

    m_controls->restore();
    m_table->recoverUnsaved();
    for (const QString& table : settings.value("tables").toStringList()) {
        if (QFileInfo::exists(table))
            m_table->openFile(table);
    }
    m_workbench.listLibrary();
    for (const QString& file : files)
        m_workbench.open(file);
}

void MainWindow::updateTitle()
{
    const EntryPointer& entry = m_workbench.entry();
    const bool edited = !m_source->modifiedFiles().isEmpty();
    setWindowTitle((entry ? QString(entry->name).replace("[*]", "[*][*]") + "[*] – NDTune" : "NDTune[*]"));
    setWindowModified(m_table->isModified() || edited || m_workbench.hasUnsavedRuns());
    m_table->parentWidget()->setWindowTitle(m_table->isModified() ? "Table*" : "Table");
    m_tabs->setTabText(m_tabs->indexOf(m_source), edited ? "Source*" : "Source");
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    if (!confirmQuit(*this, m_workbench, *m_source) || !m_table->confirmClose())
        return event->ignore();
    // A search that is cut short goes on from its journal.
    if (m_workbench.liveRun())
        m_workbench.remember(m_workbench.liveRun()->journal);
    m_workbench.stop();
    QSettings settings;
    settings.setValue("window/geometry", saveGeometry());
    settings.setValue("window/docks", saveState(layoutVersion));
    settings.setValue("window/splitter", m_splitter->saveState());
    QStringList tables = m_table->files();
    // The current one last, so that it is current again.
    if (tables.removeAll(tablePath()))
        tables << tablePath();
    settings.setValue("tables", tables);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    // Never as a move, after which the file manager would delete the file.
    event->setDropAction(Qt::CopyAction);
    event->setAccepted(std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile));
}

void MainWindow::dragMoveEvent(QDragMoveEvent* event)
{
    event->setDropAction(Qt::CopyAction);
}

void MainWindow::dropEvent(QDropEvent* event)
{
    event->setDropAction(Qt::CopyAction);
    event->accept();
    for (const QUrl& url : event->mimeData()->urls()) {
        if (url.isLocalFile())
            m_workbench.open(url.toLocalFile());
    }
}

} // namespace ndtune
