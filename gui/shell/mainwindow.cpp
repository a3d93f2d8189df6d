#include "gui/shell/mainwindow.h"

#include "engine/qt/qtext.h"
#include "engine/search/strategies.h"
#include "gui/browser/kernelform.h"
#include "gui/program/programpanel.h"
#include "gui/program/programworkspace.h"
#include "gui/shell/activity.h"
#include "gui/shell/kernelworkspace.h"
#include "gui/shell/mainmenus.h"
#include "gui/shell/manualwindow.h"
#include "gui/shell/messagepane.h"
#include "gui/shell/problemlist.h"
#include "gui/shell/quitprompt.h"
#include "gui/shell/startpage.h"
#include "gui/source/sourcepanel.h"
#include "gui/table/linkbar.h"
#include "gui/table/rowpanel.h"
#include "gui/table/tablepanel.h"
#include "gui/widgets/banner.h"
#include "gui/widgets/dialogs.h"
#include "gui/widgets/look.h"

#include <QBoxLayout>
#include <QMimeData>
#include <QScreen>
#include <QSize>
#include <QSplitter>
#include <QStackedWidget>
#include <QStatusBar>
#include <QTabBar>
#include <QTimer>
#include <QUrl>
#include <QWidget>

#include <algorithm>
#include <string>
#include <utility>

namespace ndtune {

MainWindow::MainWindow(Models& models)
    : m_models(models), m_banner(new Banner), m_workspaceBar(new QTabBar), m_workspaces(new QStackedWidget),
      m_program(new ProgramWorkspace(
          models.program, new ProgramPanel(models.jobs, models.messages, models.work, models.tables, models.tuning))),
      m_kernel(new KernelWorkspace(models)), m_tables(new TablePanel(models.tables, models.tableProgram)),
      m_pane(new MessagePane(models.messages, models.tables))
{
    setWindowIcon(namedIcon("ndtune"));
    setAcceptDrops(true);
    setContextMenuPolicy(Qt::NoContextMenu);
    m_workspaceBar->setObjectName("workspaces");
    m_workspaceBar->setAccessibleName("Workspaces");
    m_workspaceBar->setDrawBase(false);
    m_workspaceBar->setUsesScrollButtons(false);
    const std::pair<const char*, QWidget*> workspaces[] = {
        {"Program", m_program}, {"Kernel", m_kernel}, {"Tables", m_tables}};
    for (const auto& [title, widget] : workspaces) {
        m_workspaceBar->addTab(title);
        m_workspaces->addWidget(widget);
    }
    connect(m_workspaceBar, &QTabBar::currentChanged, m_workspaces, &QStackedWidget::setCurrentIndex);
    showWorkspace(Workspace::Kernel);

    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->addWidget(m_workspaces);
    splitter->addWidget(m_pane);
    splitter->setChildrenCollapsible(false);
    splitter->setSizes({850, 150});
    auto* centre = new QWidget;
    QBoxLayout* layout = column({m_banner, splitter});
    layout->setStretch(1, 1);
    layout->setSpacing(0);
    centre->setLayout(layout);
    setCentralWidget(centre);

    new MainMenus(*this, models);
    showActivity(*statusBar(), models.jobs, models.tuning, m_pane->toggles());
    m_tables->addViews(new LinkBar(models.tables, models.tableProgram),
                       new RowPanel(*m_tables, models.tables, models.links, models.tableProgram));
    connectMessages();
    connectNavigation();
    connect(&models.selection, &Selection::changed, this, &MainWindow::updateTitle);
    connect(&models.tables, &Tables::changed, this, &MainWindow::updateTitle);
    connect(&m_kernel->source(), &SourcePanel::modifiedChanged, this, &MainWindow::updateTitle);
    updateTitle();
}

MainWindow::~MainWindow()
{
    // A widget that is typed into commits as it goes, and the menus would hear of it.
    delete findChild<MainMenus*>();
    m_models.tables.disconnect(this);
    m_models.selection.disconnect(this);
    m_kernel->source().disconnect(this);
}

void MainWindow::connectMessages()
{
    Messages* messages = &m_models.messages;
    connect(messages, &Messages::posted, m_banner, [this](const Message& message) {
        if ((message.level == Finding::Level::Note && message.choices.empty() && !message.isResult) ||
            !m_banner->post(message))
            statusBar()->showMessage(message.text.simplified(), 8000);
    });
    connect(messages, &Messages::withdrawn, m_banner, &Banner::withdraw);
    connect(m_banner, &Banner::detailsRequested, m_pane, &MessagePane::showLog);
    connect(&m_pane->problems(), &ProblemList::placeRequested, this, [this](const QString& file, int line, int column) {
        // A program's kernels are built while its own workspace is in front.
        if (m_kernel->showSource(file, line, column) && workspace() != Workspace::Program)
            showWorkspace(Workspace::Kernel);
    });
    connect(&m_pane->problems(), &ProblemList::rowRequested, this, [this](std::size_t row) {
        showWorkspace(Workspace::Tables);
        m_tables->showRow(row);
    });
}

void MainWindow::connectNavigation()
{
    Models& models = m_models;
    const auto showing = [this](Workspace workspace) { return [this, workspace] { showWorkspace(workspace); }; };
    connect(&models.work, &OpenWork::opened, this, showing(Workspace::Kernel));
    connect(&models.links, &RowLinks::kernelShown, this, showing(Workspace::Kernel));
    connect(&models.tables, &Tables::opened, this, showing(Workspace::Tables));
    connect(&models.work, &OpenWork::kernelSourceOpened, this, [this](const QString& path) {
        KernelForm::openFor(path, m_models.jobs, m_models.work, m_models.tuning, this);
    });
    connect(m_tables, &TablePanel::rowActionRequested, &models.links, &RowLinks::goToRow);

    connect(&models.selection, &Selection::currentChanged, m_tables, [this, shownKey = std::string()]() mutable {
        // Only a new key moves the table's selection, which the user may be working with.
        if (const RunPointer& run = m_models.selection.run();
            run && std::exchange(shownKey, run->info().key) != run->info().key)
            m_tables->showKey(toQt(shownKey));
    });
    const StartPage* start = &m_kernel->startPage();
    connect(start, &StartPage::openRequested, this, &MainWindow::askToOpenFiles);
    connect(start, &StartPage::programRequested, this, showing(Workspace::Program));
    connect(start, &StartPage::tourRequested, this, [this] { showManual("tour.md"); });
}

Workspace MainWindow::workspace() const
{
    return static_cast<Workspace>(m_workspaceBar->currentIndex());
}

void MainWindow::showWorkspace(Workspace workspace)
{
    if (workspace == this->workspace())
        return;
    m_workspaceBar->setCurrentIndex(static_cast<int>(workspace));
    m_workspaces->currentWidget()->setFocus();
}

void MainWindow::showManual(const QString& page)
{
    if (!m_manual)
        m_manual = new ManualWindow(m_models.jobs, this);
    m_manual->showPage(page);
}

void MainWindow::askToOpenFiles()
{
    // A file's kind is told by its content, and MNN's and TNN's tables have no usual ending.
    const QStringList paths = askToOpenSeveral(this, "Open",
                                               "All files (*);;Kernels, problems, runs and tables (*.cl *.toml *.jsonl "
                                               "*.json *.csv);;A photo for the current kernel (" +
                                                   QString(pictureFilePatterns) + ")");
    for (const QString& path : paths)
        m_models.work.open(path);
}

void MainWindow::start(const QStringList& files)
{
    const Settings& settings = m_models.settings;
    // Room for the title bar, which is not yet known.
    const QSize room = screen()->availableSize() - QSize(4, 30);
    if (!restoreGeometry(settings.value("window/geometry").toByteArray()))
        resize(1500, 950);
    resize(size().boundedTo(room));
    showWorkspace(static_cast<Workspace>(std::clamp(settings.value("window/workspace", 1).toInt(), 0, 2)));
    show();
    m_workspaces->currentWidget()->setFocus();
    m_models.tuning.setOptions(
        {.mode = parseMode(settings.value("mode").toString().toStdString()).value_or(Mode::Auto)});
    m_models.devices.useSaved();
    for (const QString& table : settings.value("tables").toStringList())
        m_models.tables.reopen(table);
    m_models.tables.recover();
    m_models.memory.restore();
    m_models.program.restore();
    m_models.work.listLibrary();
    for (const QString& file : files)
        m_models.work.open(file);
}

void MainWindow::updateTitle()
{
    const TargetPointer& target = m_models.selection.target();
    const bool tablesEdited = m_models.tables.isModified();
    setWindowTitle(target ? QString(target->name()).replace("[*]", "[*][*]") + "[*] – NDTune" : "NDTune[*]");
    setWindowModified(tablesEdited || !m_kernel->source().modifiedFiles().isEmpty());
    if (const QString title = tablesEdited ? "Tables*" : "Tables"; m_workspaceBar->tabText(2) != title)
        m_workspaceBar->setTabText(2, title);
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    if (!m_mayClose) {
        // Where something is saved first, the answer comes later, and the window is closed again.
        const auto agreed = [this] {
            m_mayClose = true;
            QTimer::singleShot(0, this, &QWidget::close);
        };
        confirmQuit(*this, m_kernel->source(), [this, agreed] { m_tables->confirmClose(agreed); });
    }
    if (!m_mayClose)
        return event->ignore();
    m_models.tuning.stopAll();
    Settings& settings = m_models.settings;
    settings.setValue("mode", toQt(toString(m_models.tuning.options().mode)));
    settings.setValue("window/geometry", saveGeometry());
    settings.setValue("window/workspace", m_workspaceBar->currentIndex());
    settings.setValue("tables", m_models.tables.files());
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
            m_models.work.open(url.toLocalFile());
    }
}

} // namespace ndtune
