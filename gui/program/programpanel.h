#pragma once

#include "gui/model/tuning.h"

#include <QWidget>

#include <memory>

class QButtonGroup;
class QCheckBox;
class QFormLayout;
class QLineEdit;
class QPlainTextEdit;
class QPushButton;
class QTimer;

namespace ndtune {

class ProgramForm;
class PrintedText;

/// Runs a user's program unmodified: to capture its kernels, with a table applied, or both ways to compare them.
class ProgramPanel : public QWidget {
public:
    enum class Purpose { Capture, Apply, Compare };

    ProgramPanel(Jobs& jobs, Messages& messages, OpenWork& work, Tables& tables, Tuning& tuning);

    /// It runs the command of this form, in that form's folder.
    void takeCommandFrom(const ProgramForm& form) { m_programForm = &form; }

private:
    struct Order;

    QLineEdit* addPath(const QString& label, const QString& key, bool folder);
    void updateFields();
    Order order() const;
    void start();
    void showOutput();

    Jobs& m_jobs;
    Messages& m_messages;
    OpenWork& m_work;
    Tables& m_tables;
    Tuning& m_tuning;
    QFormLayout* m_form;
    QButtonGroup* m_purpose;
    const ProgramForm* m_programForm = nullptr;
    QCheckBox* m_tuneNew;
    QLineEdit* m_folder;
    QLineEdit* m_table;
    QPlainTextEdit* m_log;
    QPushButton* m_start;
    QTimer* m_poll;
    std::shared_ptr<PrintedText> m_output;
    Job m_job;
};

} // namespace ndtune
