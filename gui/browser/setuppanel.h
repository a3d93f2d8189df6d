#pragma once

#include "gui/shell/entry.h"
#include "gui/shell/panel.h"

class QFormLayout;
class QLabel;

namespace ndtune {

/// The current target's sizes, variants, parameters and inputs, edited in place, and the search that they give.
class SetupPanel : public Panel {
public:
    explicit SetupPanel(Workbench& workbench);

    void refresh() override;
    /// Enters a size that is still being typed.
    void finishTyping();

private:
    void buildForm(const Entry& entry);
    QWidget* settingEditor(const TargetSummary::Setting& setting);
    QWidget* inputEditor(const TargetSummary::Buffer& buffer);

    QFormLayout* m_form;
    QLabel* m_plan;
    QLabel* m_exclusions;
    QString m_shape; ///< what the form was built for; it is kept while that holds, and the keyboard's focus with it
    std::vector<std::function<void(const Entry&)>> m_updates;
};

} // namespace ndtune
