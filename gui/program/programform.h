#pragma once

#include "gui/model/programtuning.h"

#include <QWidget>

class QCheckBox;
class QLineEdit;
class QPushButton;
class QSpinBox;

namespace ndtune {

/// The program's command, the button that optimizes it, and its options.
class ProgramForm : public QWidget {
public:
    explicit ProgramForm(ProgramTuning& tuning);

    /// What the fields say.
    ProgramTuning::Request request() const;
    void start() { m_tuning.start(request()); }

private:
    ProgramTuning& m_tuning;
    QLineEdit* m_command;
    QLineEdit* m_folder;
    QLineEdit* m_table;
    QLineEdit* m_check;
    QSpinBox* m_seconds;
    QCheckBox* m_rewrites;
};

} // namespace ndtune
