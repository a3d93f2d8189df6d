#include "gui/shell/programdialog.h"

#include "engine/base/error.h"
#include "engine/base/shellwords.h"
#include "engine/base/text.h"
#include "engine/capture/summary.h"
#include "engine/qt/qtext.h"
#include "gui/shell/look.h"
#include "gui/shell/workbench.h"

#include <QButtonGroup>
#include <QDateTime>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QRadioButton>
#include <QSettings>
#include <QTimer>

#include <mutex>

namespace ndtune {

/// What the program has printed and the dialog has not yet shown. Only the end of a flood is kept.
struct ProgramDialog::Output {
    void add(std::string_view more)
    {
        const std::lock_guard lock(mutex);
        text += more;
        if (text.size() > 1 << 16)
            text.erase(0, text.size() - (1 << 15));
    }
    std::string take()
    {
        const std::lock_guard lock(mutex);
        return std::exchange(text, {});
    }

    std::mutex mutex;
    std::string text;
};

ProgramDialog::ProgramDialog(Workbench& workbench, QWidget* parent)
    : QDialog(parent), m_workbench(workbench), m_form(new QFormLayout), m_purpose(new QButtonGroup(this)),
      m_command(new QLineEdit(QSettings().value("program/command").toString())), m_log(new QPlainTextEdit),
      m_poll(new QTimer(this)), m_output(std::make_shared<Output>())
{
    setWindowTitle("Run a Program");
    resize(820, 480);
    QBoxLayout* purposes = row({});
    for (const char* text : {"C&apture its kernels", "Apply a &table", "Time it &without and with a table"}) {
        m_purpose->addButton(new QRadioButton(text), purposes->count());
        purposes->addWidget(m_purpose->button(purposes->count()));
    }
    purposes->setSpacing(16);
    purposes->addStretch();
    m_command->setPlaceholderText("./program --its arguments");
    m_command->setObjectName("command");
    m_form->addRow(purposes);
    m_form->addRow("Co&mmand", m_command);
    m_directory = addPath("Run in", "directory", true);
    m_directory->setPlaceholderText(QDir::currentPath());
    m_folder = addPath("Capture into", "folder", true);
    m_folder->setPlaceholderText("a new folder in the one that it runs in");
    m_table = addPath("Table", "table", false);
    m_log->setReadOnly(true);
    m_log->setLineWrapMode(QPlainTextEdit::NoWrap);
    m_log->setMaximumBlockCount(2000);
    m_log->setFont(QFont("Monospace", font().pointSize()));
    m_log->setAccessibleName("The program's output");
    m_log->setPlaceholderText("The program runs on this machine. Its output and the summary appear here.");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    m_start = buttons->addButton("Run", QDialogButtonBox::ActionRole);
    m_start->setObjectName("start");

    QBoxLayout* layout = column({m_log, buttons}, 10);
    layout->insertLayout(0, m_form);
    layout->setSpacing(8);
    setLayout(layout);
    m_start->setDefault(true);

    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(m_start, &QPushButton::clicked, this, &ProgramDialog::start);
    connect(m_purpose, &QButtonGroup::idToggled, this, &ProgramDialog::updateFields);
    connect(m_poll, &QTimer::timeout, this, &ProgramDialog::showOutput);
}

QLineEdit* ProgramDialog::addPath(const QString& label, const QString& key, bool folder)
{
    auto* edit = new QLineEdit(key == "directory" ? QSettings().value("program/directory").toString() : QString());
    edit->setAccessibleName(label);
    edit->setObjectName(key);
    auto* browse = new QPushButton("Browse…");
    browse->setAutoDefault(false);
    connect(browse, &QPushButton::clicked, this, [=, this] {
        const QString path = folder ? QFileDialog::getExistingDirectory(this, label)
                                    : askToOpen(this, label, "Tables (*.json *.csv);;All files (*)");
        if (!path.isEmpty())
            edit->setText(path);
    });
    auto* field = new QWidget;
    field->setLayout(row({edit, browse}));
    m_form->addRow(label, field);
    return edit;
}

void ProgramDialog::present(Purpose purpose, const QString& tablePath)
{
    m_purpose->button(static_cast<int>(purpose))->setChecked(true);
    if (!tablePath.isEmpty())
        m_table->setText(tablePath);
    show();
    raise();
    m_command->setFocus();
}

void ProgramDialog::updateFields()
{
    const bool capturing = m_purpose->checkedId() == static_cast<int>(Purpose::Capture);
    for (const auto& [edit, shown] : {std::pair(m_folder, capturing), std::pair(m_table, !capturing)}) {
        edit->parentWidget()->setVisible(shown);
        m_form->labelForField(edit->parentWidget())->setVisible(shown);
    }
}

void ProgramDialog::showOutput()
{
    if (const std::string text = m_output->take(); !text.empty()) {
        m_log->moveCursor(QTextCursor::End);
        m_log->insertPlainText(toQt(printable(text)));
    }
}

void ProgramDialog::start()
{
    Engine& engine = m_workbench.engine();
    if (engine.isPending(m_job))
        return engine.stop(m_job);
    QSettings().setValue("program/command", m_command->text());
    QSettings().setValue("program/directory", m_directory->text());
    const auto purpose = static_cast<Purpose>(m_purpose->checkedId());
    const QDir directory(m_directory->text());
    const QString folder = directory.absoluteFilePath(
        m_folder->text().isEmpty() ? QDateTime::currentDateTime().toString("'capture'-yyyyMMdd-HHmmss")
                                   : m_folder->text());
    const auto work = [purpose, line = m_command->text().toStdString(),
                       working = directory.absolutePath().toStdString(), into = folder.toStdString(),
                       table = m_table->text().toStdString(), output = m_output](DeviceContext& context) {
        const ProgramCommand command{.words = splitShellWords(line),
                                     .workingFolder = working,
                                     .output = [output](std::string_view text) { output->add(text); }};
        if (command.words.empty() || (purpose != Purpose::Capture && table.empty()))
            throw InputError(command.words.empty() ? "Type the command that starts your program."
                                                   : "Save a table and name it here.");
        if (purpose == Purpose::Compare) {
            const auto progress = [&](unsigned done, unsigned total) {
                output->add("Run " + std::to_string(done) + " of " + std::to_string(total) + "\n");
            };
            return std::pair(comparisonSummary(compareProgram(command, table, 5, progress, context.stop)), false);
        }
        const bool capturing = purpose == Purpose::Capture;
        const ProgramRun run = capturing ? runCaptured(command, {.folder = into}, context.stop)
                                         : runApplied(command, table, nullptr, context.stop);
        std::vector<std::string> lines = capturing ? captureSummary(run.capture) : applySummary(run.capture);
        for (const std::string& warning : run.capture.warnings)
            lines.push_back("Warning: " + warning);
        if (run.stopped || run.status != 0)
            lines.push_back(run.stopped ? "Stopped."
                                        : "The program ended with status " + std::to_string(run.status) + ".");
        return std::pair(lines, capturing && !run.capture.launches.empty());
    };
    const auto ended = [this](const QString& text) {
        m_poll->stop();
        showOutput();
        m_log->appendPlainText(text);
        m_log->moveCursor(QTextCursor::End);
        m_log->moveCursor(QTextCursor::StartOfLine);
        m_start->setText("Run");
        emit m_workbench.logged(text);
    };
    m_log->clear();
    m_start->setText("Stop");
    m_poll->start(100);
    // It waits its turn with the searches, which would otherwise disturb each other's times.
    m_job = engine.onDevice(
        "Running your program", work,
        [this, ended, folder](const std::pair<std::vector<std::string>, bool>& outcome) {
            const char* const next = "\n\nIts kernels are now in the browser, by their share of the device's time.";
            ended(toQt(join(outcome.first, "\n")) + (outcome.second ? next : ""));
            if (outcome.second)
                m_workbench.open(folder);
        },
        [ended](const Failure& failure) { ended(failure.stopped ? "Stopped." : failure.message); });
}

} // namespace ndtune
