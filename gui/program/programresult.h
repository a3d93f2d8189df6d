#pragma once

#include "gui/model/programtuning.h"

#include <QWidget>

class QLabel;
class QLineEdit;
class QProgressBar;

namespace ndtune {

class ProgramKernelList;

/// How far `optimize` has come, its verdict, the kernels, and the command that uses the table.
class ProgramResult : public QWidget {
public:
    explicit ProgramResult(ProgramTuning& tuning);

protected:
    void changeEvent(QEvent* event) override;

private:
    void refresh();

    ProgramTuning& m_tuning;
    QLabel* m_headline;
    QLabel* m_details;
    QProgressBar* m_progress;
    ProgramKernelList* m_kernels;
    QLabel* m_hint;
    QLineEdit* m_commandLine;
    QWidget* m_usage;
};

} // namespace ndtune
