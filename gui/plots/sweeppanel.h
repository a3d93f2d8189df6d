#pragma once

#include "gui/model/sizesweep.h"
#include "gui/widgets/panel.h"

#include <QString>

#include <map>
#include <string>

class QBoxLayout;
class QLabel;
class QLineEdit;
class QPushButton;
class QTableWidget;

namespace ndtune {

/// Asks for problem sizes, and shows what each size's winner costs at the others.
class SweepPanel : public Panel {
public:
    SweepPanel(Selection& selection, SizeSweep& sweep);

    static bool hasSizes(const TargetDocument& target);
    void refresh() override;

private:
    void buildFields(const TargetDocument& target);
    void start();
    void showTimes(const SweepTimes& times);

    SizeSweep& m_sweep;
    QBoxLayout* m_fields;
    std::map<std::string, QLineEdit*> m_lists;
    QString m_builtFor;
    QPushButton* m_start;
    QLabel* m_conclusion;
    QTableWidget* m_table;
};

} // namespace ndtune
