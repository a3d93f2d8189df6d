#pragma once

#include "gui/model/models.h"

#include <QList>
#include <QObject>
#include <QString>
#include <QWidget>

#include <functional>

class QAction;
class QMenu;
class QToolBar;

namespace ndtune {

struct ExportFormat;
class MainWindow;

/// The window's commands: its menus and its tool bar.
class MainMenus : public QObject {
    Q_OBJECT

public:
    MainMenus(MainWindow& window, Models& models);

private:
    QAction* addFileMenu();
    void addEditMenu();
    void addViewMenu();
    QList<QAction*> addTuneMenu(QWidget*& deviceBox);
    void addHelpMenu();
    /// The action is enabled whenever the condition holds.
    QAction* enabledWhen(QAction* action, std::function<bool()> condition);
    void exportRuns(const ExportFormat& format);
    void writeReport();
    QString fileStem() const;

    MainWindow& m_window;
    Models& m_models;
};

} // namespace ndtune
