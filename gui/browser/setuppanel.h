#pragma once

#include "gui/model/kernelarguments.h"
#include "gui/model/selection.h"
#include "gui/widgets/panel.h"

#include <QString>
#include <QWidget>

#include <functional>
#include <vector>

class QFormLayout;

namespace ndtune {

/// The current target's sizes, variants, parameters and inputs, edited in place. A captured launch shows its arguments.
class SetupPanel : public Panel {
public:
    SetupPanel(Selection& selection, KernelArguments& arguments);

    void refresh() override;
    /// Enters a size that is still being typed.
    void finishTyping();

private:
    void buildForm(const TargetDocument& target);
    QWidget* settingEditor(const TargetSummary::Setting& setting);
    /// `captured` describes what a capture holds for it, and is empty in any other problem.
    QWidget* inputEditor(const TargetSummary::Buffer& buffer, const QString& captured = {});
    QWidget* argumentEditor(const CapturedArgument& argument, const TargetSummary& summary);

    KernelArguments& m_arguments;
    QFormLayout* m_form;

    QString m_shape; ///< what the form was built for; it is kept while that holds, and the keyboard's focus with it
    std::vector<std::function<void(const TargetDocument&)>> m_updates;
};

} // namespace ndtune
