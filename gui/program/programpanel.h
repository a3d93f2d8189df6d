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

/// Runs a user's program unmodified: to capture its kernels, with a table applied, or both ways to compare them.
class ProgramPanel : public QWidget {
public:
    enum class Purpose { Capture, Apply, Compare };

    ProgramPanel(Jobs& jobs, Messages& messages, OpenWork& work, Tables& tables, Tuning& tuning);

private:
    struct Output;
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
    QLineEdit* m_command;
    QLineEdit* m_directory;
    QCheckBox* m_tuneNew;
    QLineEdit* m_folder;
    QLineEdit* m_table;
    QPlainTextEdit* m_log;
    QPushButton* m_start;
    QTimer* m_poll;
    std::shared_ptr<Output> m_output;
    Job m_job;
};

} // namespace ndtune
