#pragma once

#include "engine/draft/kernelfile.h"
#include "engine/draft/problemdraft.h"
#include "gui/model/tuning.h"

#include <QColor>
#include <QDialog>
#include <QString>
#include <QWidget>

#include <optional>

class QComboBox;
class QLabel;
class QLineEdit;
class QPushButton;

namespace ndtune {

class ArgumentTable;

/// From a bare .cl file to a problem file: a form that starts from the analyser's draft.
class KernelForm : public QDialog {
public:
    /// Shows a form that deletes itself. It also opens for a source that cannot be read without -I or -D.
    static void openFor(const QString& sourcePath, Jobs& jobs, OpenWork& work, Tuning& tuning, QWidget* parent);

private:
    KernelForm(const QString& sourcePath, Jobs& jobs, OpenWork& work, Tuning& tuning, QWidget* parent);

    /// Reads the source, unless that was last done with these folders and options.
    void readSource();
    void showKernels(KernelFile file);
    void draftKernel();
    void showDraft(std::optional<ProblemDraft> draft);
    void showStatus(const QString& text, const QColor& colour = {});
    OnFailure failureShower();
    void createProblem(bool tune);

    Jobs& m_jobs;
    OpenWork& m_work;
    Tuning& m_tuning;
    QString m_sourcePath;
    KernelFileRequest m_request;
    KernelFile m_file;
    ProblemDraft m_draft;
    Job m_reading;
    QLineEdit* m_folders;
    QLineEdit* m_options;
    QComboBox* m_kernel;
    QLineEdit* m_sizes;
    QLineEdit* m_global;
    QLineEdit* m_path;
    ArgumentTable* m_arguments;
    QLabel* m_status;
    QPushButton* m_create = nullptr;
    QPushButton* m_createAndTune = nullptr;
};

} // namespace ndtune
