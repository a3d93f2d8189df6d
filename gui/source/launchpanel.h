#pragma once

#include "gui/shell/entry.h"
#include "gui/shell/panel.h"

class QLabel;
class QPushButton;
class QTreeWidget;

namespace ndtune {

class Gallery;

/// Runs the whole problem as an application would, without and with the tuned sizes: each stage's share of the time,
/// the total, and the pictures.
class LaunchPanel : public Panel {
public:
    explicit LaunchPanel(Workbench& workbench);

    void refresh() override;
    void launch();

private:
    struct Passes;
    void present(const Passes& passes, const QStringList& unsavedKeys);

    QLabel* m_summary;
    QPushButton* m_button;
    QTreeWidget* m_stages;
    Gallery* m_gallery;
    EntryPointer m_entry;
    unsigned m_revision = 0;
    JobId m_job = 0;
};

} // namespace ndtune
