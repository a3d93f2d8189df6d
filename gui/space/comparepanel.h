#pragma once

#include "gui/model/openwork.h"
#include "gui/model/selection.h"
#include "gui/widgets/panel.h"

#include <QString>

#include <vector>

class QComboBox;
class QLabel;

namespace ndtune {

/// What `from`'s winner costs in the run `in`, as a sentence's end: "1.08× the winner's time there".
QString winnerCost(const RunIndex& from, const RunIndex& in);

/// Chooses a second run to overlay, and says what each one's winner costs in the other.
class ComparePanel : public Panel {
public:
    ComparePanel(Selection& selection, OpenWork& work);

    void refresh() override;

private:
    OpenWork& m_work;
    QComboBox* m_choice;
    QLabel* m_summary;
    std::vector<RunPointer> m_runs; ///< as in the list
};

} // namespace ndtune
