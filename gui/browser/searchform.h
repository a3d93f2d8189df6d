#pragma once

#include "gui/model/tuning.h"
#include "gui/widgets/panel.h"

#include <QWidget>

#include <utility>
#include <vector>

class QCheckBox;
class QComboBox;
class QLabel;
class QSpinBox;

namespace ndtune {

/// What the next search may rewrite, how it searches, and how large that makes it.
class SearchForm : public Panel {
public:
    SearchForm(Selection& selection, Tuning& tuning);

    void refresh() override;
    /// Enters a budget that is still being typed.
    void finishTyping();

private:
    QWidget* makeRewrites();
    void apply();
    void showOptions();

    Tuning& m_tuning;
    std::vector<std::pair<RewriteKind, QCheckBox*>> m_rewrites;
    QWidget* m_rewriteSection;
    QComboBox* m_mode;
    QSpinBox* m_seconds;
    QLabel* m_plan;
};

} // namespace ndtune
