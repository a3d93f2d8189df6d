#pragma once

#include "gui/shell/entry.h"
#include "gui/shell/panel.h"

class QComboBox;
class QLabel;
class QPushButton;

namespace ndtune {

/// The answer in two lines, with the step that follows from it.
class VerdictPanel : public Panel {
    Q_OBJECT

public:
    explicit VerdictPanel(Workbench& workbench);

    void refresh() override;

signals:
    void addToTableRequested();

private:
    enum class Step { None, Tune, Resume, Add, Added };
    struct Summary {
        QString headline;
        QString detail;
        QColor colour;
        Step step = Step::None;
    };

    Summary summarise(const Entry& entry, const RunRecord* run) const;
    Summary summariseResult(const Entry& entry, const RunRecord& run) const;
    bool isInTable() const;
    void listRuns(const Entry& entry);

    QLabel* m_headline;
    QLabel* m_detail;
    QComboBox* m_history;
    QPushButton* m_button;
    Step m_step = Step::None;
    std::vector<RunPointer> m_runs; ///< as in the history
};

} // namespace ndtune
