#pragma once

#include "gui/shell/entry.h"
#include "gui/shell/panel.h"

class QComboBox;
class QLabel;

namespace ndtune {

/// What `from`'s winner costs in the run `in`, as a sentence's end: "1.08× the winner's time there".
QString winnerCost(const RunIndex& from, const RunIndex& in);

/// Chooses a second run to overlay, and says what each one's winner costs in the other.
class ComparePanel : public Panel {
public:
    explicit ComparePanel(Workbench& workbench);

    void refresh() override;

private:
    QComboBox* m_choice;
    QLabel* m_summary;
    std::vector<RunPointer> m_runs; ///< as in the list
};

} // namespace ndtune
