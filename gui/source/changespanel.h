#pragma once

#include "gui/model/exports.h"
#include "gui/model/versions.h"
#include "gui/widgets/panel.h"

#include <QString>

#include <memory>

class QLabel;
class QPushButton;

namespace ndtune {

class DiffView;

/// What made the shown run's kernel differ: the user's edit since an earlier version, or a rewrite, with the diff.
class ChangesPanel : public Panel {
public:
    ChangesPanel(Selection& selection, Exports& exports);

    static bool hasContent(const Selection& selection);
    void refresh() override;

private:
    QLabel* m_summary;
    QPushButton* m_accept;
    QPushButton* m_save;
    DiffView* m_diff;
    std::weak_ptr<RunDocument> m_diffed; ///< the finished run whose diff shows
    QString m_edit;                      ///< its diff against the version before
    QString m_patch;
};

} // namespace ndtune
