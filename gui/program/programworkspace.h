#pragma once

#include "gui/model/programtuning.h"

#include <QWidget>

namespace ndtune {

class ProgramForm;
class ProgramPanel;

/// From a program's command to a checked table, with one button.
class ProgramWorkspace : public QWidget {
public:
    /// `singleSteps` becomes the last tab.
    ProgramWorkspace(ProgramTuning& tuning, ProgramPanel* singleSteps);

    /// As its Optimize button does.
    void start();

private:
    ProgramForm* m_form;
};

} // namespace ndtune
