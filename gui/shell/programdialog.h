#pragma once

#include <QDialog>

#include <memory>

class QButtonGroup;
class QCheckBox;
class QFormLayout;
class QLineEdit;
class QPlainTextEdit;
class QPushButton;
class QTimer;

namespace ndtune {

class Workbench;

/// Runs a user's program unmodified: to capture its kernels, with a table applied, or both ways to compare them.
class ProgramDialog : public QDialog {
public:
    enum class Purpose { Capture, Apply, Compare };

    ProgramDialog(Workbench& workbench, QWidget* parent);

    void present(Purpose purpose, const QString& tablePath);

private:
    struct Output;
    struct Job;

    QLineEdit* addPath(const QString& label, const QString& key, bool folder);
    void updateFields();
    Job job() const;
    void start();
    void showOutput();

    Workbench& m_workbench;
    QFormLayout* m_form;
    QButtonGroup* m_purpose;
    QLineEdit* m_command;
    QLineEdit* m_directory;
    QCheckBox* m_tuneNew;
    QLineEdit* m_folder;
    QLineEdit* m_table;
    QPlainTextEdit* m_log;
    QPushButton* m_start;
    QTimer* m_poll;
    std::shared_ptr<Output> m_output;
    quint64 m_job = 0;
};

} // namespace ndtune
