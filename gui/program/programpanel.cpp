#include "gui/program/programpanel.h"

#include "engine/base/error.h"
#include "engine/base/shellwords.h"
#include "engine/base/text.h"
#include "engine/capture/summary.h"
#include "engine/program/newlaunches.h"
#include "engine/qt/qtext.h"
#include "gui/model/programoutput.h"
#include "gui/model/tables.h"
#include "gui/program/programform.h"
#include "gui/widgets/dialogs.h"
#include "gui/widgets/look.h"

#include <QButtonGroup>
#include <QCheckBox>
#include <QDateTime>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QRadioButton>
#include <QTimer>

namespace ndtune {

/// One press of Run, as the device's thread sees it.
struct ProgramPanel::Order {
    struct Report {
        std::vector<std::string> lines;
        Capture capture;
        bool interrupted = false;
    };

    Report run(const std::stop_token& stop) const
    {
        const ProgramCommand command{.words = splitShellWords(line.toStdString()),
                                     .workingFolder = working.toStdString(),
                                     .output = [this](std::string_view text) { output->add(text); }};
        if (command.words.empty())
            throw InputError("Type the command that starts your program.");
        if (purpose != Purpose::Capture && table.isEmpty())
            throw InputError(tuneNew ? "Name the table that is to get the rows." : "Save a table and name it here.");
        if (tuneNew && (Tables::isReadOnly(table) || !QFileInfo(table).dir().exists()))
            throw InputError(table.toStdString() + " cannot be written. Name another table for the new rows.");
        if (purpose == Purpose::Compare) {
            const auto progress = [&](unsigned done, unsigned total) {
                output->add("Run " + std::to_string(done) + " of " + std::to_string(total) + "\n");
            };
            return {comparisonSummary(compareProgram(command, table.toStdString(), 5, progress, stop))};
        }
        const bool capturing = purpose == Purpose::Capture;
        const CaptureOptions options{.folder = folder.toStdString()};
        const ProgramRun ran = capturing ? runCaptured(command, options, stop)
                                         : runApplied(command, table.toStdString(), tuneNew ? &options : nullptr, stop);
        Report report{capturing ? captureSummary(ran.capture) : applySummary(ran.capture), ran.capture, ran.stopped};
        for (const std::string& warning : ran.capture.warnings)
            report.lines.push_back("Warning: " + warning);
        if (ran.stopped || ran.status != 0)
            report.lines.push_back(ran.stopped ? "Stopped."
                                               : "The program ended with status " + std::to_string(ran.status) + ".");
        return report;
    }

    Purpose purpose;
    bool tuneNew;
    QString line;
    QString working;
    QString folder;
    QString table;
    std::shared_ptr<PrintedText> output;
};

ProgramPanel::ProgramPanel(Jobs& jobs, Messages& messages, OpenWork& work, Tables& tables, Tuning& tuning)
    : m_jobs(jobs), m_messages(messages), m_work(work), m_tables(tables), m_tuning(tuning), m_form(new QFormLayout),
      m_purpose(new QButtonGroup(this)), m_log(new QPlainTextEdit), m_poll(new QTimer(this)),
      m_output(std::make_shared<PrintedText>())
{
    QBoxLayout* purposes = row({});
    for (const char* text : {"C&apture its kernels", "Apply a &table", "Time it &without and with a table"}) {
        m_purpose->addButton(new QRadioButton(text), purposes->count());
        purposes->addWidget(m_purpose->button(purposes->count()));
    }
    purposes->setSpacing(16);
    purposes->addStretch();
    m_form->addRow(purposes);
    m_table = addPath("Table", "table", false);
    m_tuneNew = new QCheckBox("Tune the launches that have &no row, and add them to the table");
    m_tuneNew->setObjectName("tuneNew");
    m_form->addRow(QString(), m_tuneNew);
    m_folder = addPath("Capture into", "folder", true);
    m_folder->setPlaceholderText("a new folder in the one that it runs in");

    m_log->setReadOnly(true);
    m_log->setLineWrapMode(QPlainTextEdit::NoWrap);
    m_log->setMaximumBlockCount(2000);
    m_log->setFont(QFont("Monospace", font().pointSize()));
    m_log->setAccessibleName("The program's output");
    m_log->setPlaceholderText("The program runs on this machine. Its output and the summary appear here.");
    m_start = new QPushButton("Run");
    m_start->setObjectName("start");

    QBoxLayout* layout = column({m_log}, 10);
    layout->addLayout(row({nullptr, m_start}));
    layout->insertLayout(0, m_form);
    layout->setSpacing(8);
    setLayout(layout);
    connect(&tables, &Tables::opened, m_table, &QLineEdit::setText);
    connect(m_start, &QPushButton::clicked, this, &ProgramPanel::start);
    connect(m_purpose, &QButtonGroup::idToggled, this, &ProgramPanel::updateFields);
    connect(m_tuneNew, &QCheckBox::toggled, this, &ProgramPanel::updateFields);
    connect(m_poll, &QTimer::timeout, this, &ProgramPanel::showOutput);
    m_purpose->button(0)->setChecked(true);
}

QLineEdit* ProgramPanel::addPath(const QString& label, const QString& key, bool folder)
{
    auto* edit = new QLineEdit;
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

void ProgramPanel::updateFields()
{
    const auto purpose = static_cast<Purpose>(m_purpose->checkedId());
    m_form->setRowVisible(m_table->parentWidget(), purpose != Purpose::Capture);
    m_form->setRowVisible(m_tuneNew, purpose == Purpose::Apply);
    m_form->setRowVisible(m_folder->parentWidget(),
                          purpose == Purpose::Capture || (purpose == Purpose::Apply && m_tuneNew->isChecked()));
}

ProgramPanel::Order ProgramPanel::order() const
{
    const auto purpose = static_cast<Purpose>(m_purpose->checkedId());
    const ProgramTuning::Request request = m_programForm->request();
    const QDir directory(request.workingFolder);
    const QString folder = m_folder->text().isEmpty()
                               ? QDateTime::currentDateTime().toString("'capture'-yyyyMMdd-HHmmss")
                               : m_folder->text();
    return {.purpose = purpose,
            .tuneNew = purpose == Purpose::Apply && m_tuneNew->isChecked(),
            .line = request.command,
            .working = directory.absolutePath(),
            .folder = directory.absoluteFilePath(folder),
            .table = m_table->text().isEmpty() ? QString() : directory.absoluteFilePath(m_table->text()),
            .output = m_output};
}

void ProgramPanel::showOutput()
{
    if (const std::string text = m_output->take(); !text.empty()) {
        m_log->moveCursor(QTextCursor::End);
        m_log->insertPlainText(toQt(printable(text)));
    }
}

void ProgramPanel::start()
{
    if (m_job.isPending())
        return m_job.stop();
    const Order asked = order();
    const auto ended = [this](const QString& text) {
        m_poll->stop();
        showOutput();
        m_log->appendPlainText(text);
        m_log->moveCursor(QTextCursor::End);
        m_log->moveCursor(QTextCursor::StartOfLine);
        m_start->setText("Run");
        m_messages.log(text);
    };
    m_log->clear();
    m_start->setText("Stop");
    m_poll->start(100);
    // It waits its turn with the searches, which would otherwise disturb each other's times.
    m_job = m_jobs.onDevice(
        {"Running your program"},
        [asked, options = m_tuning.options()](DeviceContext& context) {
            Order::Report report = asked.run(context.stop);
            if (asked.tuneNew && !report.interrupted) {
                if (const auto error = tuneNewLaunches(report.capture, asked.table.toStdString(), options,
                                                       context.observer, context.stop)
                                           .error)
                    std::rethrow_exception(error);
            }
            return report;
        },
        [this, ended, asked](const Order::Report& report) {
            const QString summary = toQt(join(report.lines, "\n"));
            if (asked.purpose == Purpose::Capture && !report.capture.launches.empty()) {
                ended(summary +
                      "\n\nIts kernels are now in the Kernel workspace, by their share of the device's time.");
                m_work.open(asked.folder);
            } else if (asked.tuneNew && !report.interrupted &&
                       std::ranges::any_of(report.capture.launches, isNewLaunch)) {
                ended(summary + "\n\nThe new launches are tuned. Their rows apply from the program's next run.");
                m_tables.reopen(asked.table);
            } else {
                ended(summary + (asked.tuneNew ? "\n\nNothing new is tuned." : ""));
            }
        },
        [ended](const Failure& failure) { ended(failure.stopped ? "Stopped." : failure.message); });
}

} // namespace ndtune
