#pragma once

#include "engine/problem/kernelfile.h"
#include "gui/model/tuning.h"

#include <QDialog>
#include <QString>
#include <QWidget>

#include <vector>

class QComboBox;
class QLabel;
class QLineEdit;
class QTableWidget;

namespace ndtune {

/// From a bare .cl file to a problem file: a form that starts from guesses.
class KernelForm : public QDialog {
public:
    /// Reads the file, and then shows a form that deletes itself.
    static void openFor(const QString& sourcePath, Jobs& jobs, Messages& messages, OpenWork& work, Tuning& tuning,
                        QWidget* parent);

private:
    KernelForm(const QString& sourcePath, std::vector<KernelSignature> kernels, Jobs& jobs, OpenWork& work,
               Tuning& tuning, QWidget* parent);

    void showKernel();
    void createProblem(bool tune);

    Jobs& m_jobs;
    OpenWork& m_work;
    Tuning& m_tuning;
    QString m_sourcePath;
    std::vector<KernelSignature> m_kernels;
    ProblemDraft m_draft;
    QComboBox* m_kernel;
    QLineEdit* m_sizes;
    QLineEdit* m_global;
    QLineEdit* m_options;
    QLineEdit* m_path;
    QTableWidget* m_arguments;
    QLabel* m_fault;
};

} // namespace ndtune
