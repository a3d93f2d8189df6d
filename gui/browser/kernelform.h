#pragma once

#include "engine/problem/kernelfile.h"

#include <QDialog>

class QComboBox;
class QLabel;
class QLineEdit;
class QTableWidget;

namespace ndtune {

class Workbench;

/// From a bare .cl file to a problem file: a form that starts from guesses.
class KernelForm : public QDialog {
public:
    /// Reads the file, and then shows a form that deletes itself.
    static void openFor(const QString& sourcePath, Workbench& workbench, QWidget* parent);

private:
    KernelForm(const QString& sourcePath, std::vector<KernelSignature> kernels, Workbench& workbench, QWidget* parent);

    void showKernel();
    void createProblem(bool tune);

    Workbench& m_workbench;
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
