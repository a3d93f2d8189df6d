#pragma once

#include "gui/shell/programdialog.h"
#include "gui/shell/workbench.h"

#include <QMainWindow>

class QSplitter;
class QStackedWidget;
class QTabWidget;

namespace ndtune {

struct ExportFormat;
class Banner;
class KernelBrowser;
class LaunchPanel;
class ManualWindow;
class ProblemList;
class SearchControls;
class SetupPanel;
class SourcePanel;
class TableLink;
class TablePanel;

/// Places the panels and offers the commands. The panels talk to the workbench themselves.
class MainWindow : public QMainWindow {
public:
    MainWindow();
    ~MainWindow() override;

    Workbench& workbench() { return m_workbench; }
    /// Takes up the last session's layout, device and tables, and then opens these files.
    void start(const QStringList& files);

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dragMoveEvent(QDragMoveEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    // mainwindow.cpp
    void buildCentre();
    void buildDocks();
    QDockWidget* addDock(const QString& title, QWidget* content, Qt::DockWidgetArea area);

    void resetLayout();
    void updateTitle();
    void bringUp(QWidget* panel);

    // mainmessages.cpp
    void connectMessages();

    // mainmenus.cpp
    void buildFileMenu(QToolBar& tools);
    void buildEditMenu();
    void buildViewMenu();
    void buildTuneMenu(QToolBar& tools);
    void buildHelpMenu();
    /// The action is enabled whenever the condition holds.
    QAction* enabledWhen(QAction* action, std::function<bool()> condition);
    void askToOpenFile();
    void exportRuns(const ExportFormat& format);
    void runProgram(ProgramDialog::Purpose purpose);
    void showManual(const QString& page);
    QString tablePath() const;

    Workbench m_workbench;
    Banner* m_banner = nullptr;
    QStackedWidget* m_pages = nullptr;
    QSplitter* m_splitter = nullptr;
    QTabWidget* m_tabs = nullptr;
    SourcePanel* m_source = nullptr;
    LaunchPanel* m_launch = nullptr;
    KernelBrowser* m_browser = nullptr;
    SetupPanel* m_setup = nullptr;
    QWidget* m_selection = nullptr;
    TablePanel* m_table = nullptr;
    TableLink* m_tableLink = nullptr;
    ProblemList* m_problems = nullptr;
    QPlainTextEdit* m_log = nullptr;
    SearchControls* m_controls = nullptr;
    ManualWindow* m_manual = nullptr;
    ProgramDialog* m_program = nullptr;
    QList<QDockWidget*> m_docks;
    QByteArray m_defaultLayout;
    std::optional<int> m_usualTableHeight; ///< to go back to when a kernel needs the room
};

} // namespace ndtune
