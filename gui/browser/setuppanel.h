#pragma once

#include "gui/model/selection.h"
#include "gui/widgets/panel.h"

#include <QString>
#include <QWidget>

#include <functional>
#include <vector>

class QFormLayout;

namespace ndtune {

/// The current target's sizes, variants, parameters and inputs, edited in place.
class SetupPanel : public Panel {
public:
    explicit SetupPanel(Selection& selection);

    void refresh() override;
    /// Enters a size that is still being typed.
    void finishTyping();

private:
    void buildForm(const TargetDocument& target);
    QWidget* settingEditor(const TargetSummary::Setting& setting);
    QWidget* inputEditor(const TargetSummary::Buffer& buffer);

    QFormLayout* m_form;

    QString m_shape; ///< what the form was built for; it is kept while that holds, and the keyboard's focus with it
    std::vector<std::function<void(const TargetDocument&)>> m_updates;
};

} // namespace ndtune
