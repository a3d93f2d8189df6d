#pragma once

#include "gui/model/models.h"

#include <QString>
#include <QWidget>

#include <functional>

class QSplitter;
class QStackedWidget;

namespace ndtune {

class DetailTabs;
class LaunchPanel;
class SourcePanel;
class SpacePanel;
class StartPage;
class WhyPanel;
class WorkList;

/// Places the views of one kernel: the work and its settings, the verdict, the map, the reasons and the details.
class KernelWorkspace : public QWidget {
public:
    explicit KernelWorkspace(Models& models);
    ~KernelWorkspace() override;

    StartPage& startPage() const { return *m_start; }
    SourcePanel& source() const { return *m_source; }
    DetailTabs& details() const { return *m_details; }

    void focusFilter();
    void focusMap();
    void focusTypedSize();
    void runStages();
    /// Returns whether the file is one of the shown target's.
    bool showSource(const QString& file, int line, int column);
    void resetLayout();

private:
    QWidget* makeSidebar();
    QWidget* makeResults();
    void addDetails();
    /// The page has a tab only while the condition holds.
    void addDetail(const QString& title, QWidget* page, double share, const std::function<bool()>& condition = {});

    Models& m_models;
    StartPage* m_start;
    SourcePanel* m_source;
    LaunchPanel* m_launch;
    WorkList* m_list = nullptr;
    SpacePanel* m_map = nullptr;
    WhyPanel* m_why = nullptr;
    DetailTabs* m_details = nullptr;
    QSplitter* m_columns;
    QSplitter* m_sidebar = nullptr;
    QSplitter* m_results = nullptr;
};

} // namespace ndtune
