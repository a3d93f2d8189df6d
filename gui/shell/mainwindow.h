#pragma once

#include "gui/model/models.h"

#include <QCloseEvent>
#include <QDragEnterEvent>
#include <QDragMoveEvent>
#include <QDropEvent>
#include <QMainWindow>
#include <QString>
#include <QStringList>

class QStackedWidget;
class QTabBar;

namespace ndtune {

class Banner;
class KernelWorkspace;
class ManualWindow;
class MessagePane;
class ProgramWorkspace;
class TablePanel;

enum class Workspace { Program, Kernel, Tables };

/// The three workspaces, between a banner and the messages. MainMenus gives it its commands.
class MainWindow : public QMainWindow {
public:
    /// The models must outlive it.
    explicit MainWindow(Models& models);
    ~MainWindow() override;

    /// Takes up the last session's size, device, tables and work, and then opens these files.
    void start(const QStringList& files);

    Workspace workspace() const;
    void showWorkspace(Workspace workspace);
    void showManual(const QString& page);
    void askToOpenFiles();

    QTabBar& workspaceBar() const { return *m_workspaceBar; }
    ProgramWorkspace& program() const { return *m_program; }
    KernelWorkspace& kernel() const { return *m_kernel; }
    TablePanel& tables() const { return *m_tables; }
    MessagePane& messagePane() const { return *m_pane; }

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dragMoveEvent(QDragMoveEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void connectMessages();
    void connectNavigation();
    void updateTitle();

    Models& m_models;
    Banner* m_banner;
    QTabBar* m_workspaceBar;
    QStackedWidget* m_workspaces;
    ProgramWorkspace* m_program;
    KernelWorkspace* m_kernel;
    TablePanel* m_tables;
    MessagePane* m_pane;
    ManualWindow* m_manual = nullptr;
    bool m_mayClose = false;
};

} // namespace ndtune
