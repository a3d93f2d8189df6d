#include "gui/program/programresult.h"

#include "engine/program/optimizepage.h"
#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"
#include "gui/program/kernellist.h"
#include "gui/widgets/look.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QLabel>
#include <QLineEdit>
#include <QProgressBar>
#include <QPushButton>

namespace ndtune {

ProgramResult::ProgramResult(ProgramTuning& tuning)
    : m_tuning(tuning), m_headline(plainLabel({}, true)), m_details(plainLabel({}, true)), m_progress(new QProgressBar),
      m_kernels(new ProgramKernelList),
      m_hint(plainLabel("Click a kernel to see its launch, its map and why it takes that long.")),
      m_commandLine(new QLineEdit), m_usage(new QWidget)
{
    m_headline->setObjectName("programVerdict");
    scaleFont(m_headline, 1.3, true);
    m_progress->setTextVisible(false);
    m_progress->setMaximumHeight(8);
    makeQuiet(m_hint);
    m_commandLine->setObjectName("commandWithTable");
    m_commandLine->setAccessibleName("The command that runs the program with the table");
    m_commandLine->setReadOnly(true);
    m_commandLine->setFont(fixedFont());
    auto* copy = new QPushButton("Copy");
    auto* table = new QPushButton("Open the table");
    m_usage->setLayout(row({plainLabel("Run it with the table"), m_commandLine, copy, table}));
    m_usage->layout()->setSpacing(8);

    QBoxLayout* layout = column({m_headline, m_progress, m_details, m_kernels, m_hint, m_usage, nullptr}, 12);
    layout->setSpacing(8);
    layout->setStretchFactor(m_kernels, 1000);
    setLayout(layout);

    const auto open = [this](QTreeWidgetItem* item) {
        m_tuning.openKernel(static_cast<std::size_t>(m_kernels->indexOfTopLevelItem(item)));
    };
    connect(m_kernels, &QTreeWidget::itemClicked, this, open);
    connect(m_kernels, &QTreeWidget::itemActivated, this, open);
    connect(copy, &QPushButton::clicked, this, [this] { QApplication::clipboard()->setText(m_commandLine->text()); });
    connect(table, &QPushButton::clicked, &tuning, &ProgramTuning::openTable);
    connect(&tuning, &ProgramTuning::changed, this, &ProgramResult::refresh);
    refresh();
}

void ProgramResult::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange)
        refresh();
    QWidget::changeEvent(event);
}

void ProgramResult::refresh()
{
    const auto& report = m_tuning.report();
    const auto& progress = m_tuning.progress();
    const bool running = m_tuning.isRunning();
    QStringList details;
    QColor colour;
    if (running) {
        m_headline->setText(progress ? toQt(toString(*progress)) : "Starting");
    } else if (report) {
        m_headline->setText(toQt(programVerdict(*report)));
        colour = !report->comparison.failure.empty() ? accents(palette()).bad
                 : report->commandLine.empty()       ? QColor()
                                                     : accents(palette()).good;
    } else if (!m_tuning.failure().isEmpty()) {
        m_headline->setText(m_tuning.failure());
        colour = accents(palette()).bad;
    } else {
        m_headline->setText("Make an OpenCL program faster, without changing it");
        details << "Type the command that starts it, and press Optimize. NDTune runs it several times on this machine, "
                   "tunes the kernels that take most of its time, and keeps only what makes the program itself faster "
                   "with the same output.";
    }
    if (report) {
        QStringList devices;
        for (const KernelReport& kernel : report->kernels)
            devices << toQt(kernel.device);
        devices.removeDuplicates();
        details << toQt(programTimes(*report)) +
                       (devices.isEmpty() ? "" : " They ran on " + devices.join(" and ") + ".");
        for (const std::string& warning : report->comparison.warnings)
            details << "⚠ " + sentenceText(toQt(warning));
    }
    setTextColour(m_headline, colour);
    m_details->setText(details.join('\n'));

    m_progress->setVisible(running);
    // A range of nothing shows a busy bar.
    m_progress->setRange(0, progress && progress->count > 1 ? static_cast<int>(progress->count) : 0);
    m_progress->setValue(progress ? static_cast<int>(progress->number) - 1 : 0);
    m_kernels->setKernels(report ? report->kernels : std::vector<KernelReport>(),
                          progress ? progress->kernel : std::string());
    m_kernels->setVisible(m_kernels->topLevelItemCount() > 0);
    m_hint->setVisible(m_kernels->topLevelItemCount() > 0);
    m_usage->setVisible(report && !running && !report->commandLine.empty());
    m_commandLine->setText(report ? toQt(report->commandLine) : QString());
    m_commandLine->setCursorPosition(0);
}

} // namespace ndtune
