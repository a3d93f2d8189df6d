#include "gui/browser/kernelform.h"

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/qt/qtext.h"
#include "gui/widgets/look.h"

#include <QAbstractItemView>
#include <QBoxLayout>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QDir>
#include <QFile>
#include <QFileInfo>
#include <QFormLayout>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QPointer>
#include <QPushButton>
#include <QTableWidget>
#include <QTableWidgetItem>

#include <string>

namespace ndtune {
namespace {

enum ArgumentColumn { NameColumn, TypeColumn, MeaningColumn, ValueColumn, FillColumn };

} // namespace

void KernelForm::openFor(const QString& sourcePath, Jobs& jobs, Messages& messages, OpenWork& work, Tuning& tuning,
                         QWidget* parent)
{
    jobs.run(
            Worker::Files,
            [file = sourcePath.toStdString()] {
                std::vector<KernelSignature> kernels = findKernelsInFile(file);
                if (kernels.empty())
                    throw InputError(file, 0,
                                     "no kernel was found in it. Where a build option declares the kernel, write the "
                                     "problem file by hand.");
                return kernels;
            },
            [sourcePath, &jobs, &work, &tuning, parent](std::vector<KernelSignature> kernels) {
                (new KernelForm(sourcePath, std::move(kernels), jobs, work, tuning, parent))->open();
            },
            messages.reporter("Cannot open it"))
        .detach(parent);
}

KernelForm::KernelForm(const QString& sourcePath, std::vector<KernelSignature> kernels, Jobs& jobs, OpenWork& work,
                       Tuning& tuning, QWidget* parent)
    : QDialog(parent), m_jobs(jobs), m_work(work), m_tuning(tuning), m_sourcePath(sourcePath),
      m_kernels(std::move(kernels)), m_kernel(new QComboBox), m_sizes(new QLineEdit), m_global(new QLineEdit),
      m_options(new QLineEdit), m_path(new QLineEdit), m_arguments(new QTableWidget(0, 5)),
      m_fault(plainLabel({}, true))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle("Tune a Kernel of " + QFileInfo(sourcePath).fileName());
    resize(720, 480);
    for (const KernelSignature& kernel : m_kernels)
        m_kernel->addItem(toQt(kernel.name));
    m_options->setPlaceholderText("such as -DRADIUS=2");
    m_arguments->setAccessibleName("Arguments");
    m_arguments->setHorizontalHeaderLabels({"Argument", "Type", "Needs", "Value", "Filled with"});
    m_arguments->verticalHeader()->hide();
    m_arguments->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft);
    m_arguments->horizontalHeader()->setMinimumSectionSize(80);
    m_arguments->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_arguments->horizontalHeader()->setSectionResizeMode(ValueColumn, QHeaderView::Stretch);
    m_arguments->setEditTriggers(QAbstractItemView::AllEditTriggers);
    m_arguments->setTabKeyNavigation(false);
    m_fault->setStyleSheet("color:" + accents(palette()).bad.name());
    m_fault->hide();

    auto* form = new QFormLayout;
    form->addRow("&Kernel", m_kernel);
    form->addRow("&Sizes", m_sizes);
    form->addRow("&Global size", m_global);
    form->addRow("Build &options", m_options);
    form->addRow(m_arguments);
    form->addRow("Problem &file", m_path);
    QLabel* help =
        plainLabel("These are guesses from the kernel's signature. Values may use the sizes, as in width * height. "
                   "Check that each buffer is as large as the kernel expects.",
                   true);
    makeQuiet(help);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton* only = buttons->addButton("Create", QDialogButtonBox::ActionRole);
    QPushButton* tune = buttons->addButton("Create and Tune", QDialogButtonBox::AcceptRole);
    tune->setObjectName("createAndTune");

    QBoxLayout* layout = column({help, m_fault, buttons}, 10);
    layout->insertLayout(1, form, 1);
    layout->setSpacing(8);
    setLayout(layout);
    tune->setDefault(true);
    m_kernel->setFocus();

    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(only, &QPushButton::clicked, this, [this] { createProblem(false); });
    connect(tune, &QPushButton::clicked, this, [this] { createProblem(true); });
    connect(m_kernel, &QComboBox::currentIndexChanged, this, &KernelForm::showKernel);
    showKernel();
}

void KernelForm::showKernel()
{
    using Kind = KernelSignature::Argument::Kind;
    m_draft = draftProblem(m_kernels[static_cast<std::size_t>(m_kernel->currentIndex())], {});
    m_sizes->setText(toQt(m_draft.sizes));
    m_global->setText(toQt(m_draft.global));
    const QString stem = QFileInfo(m_sourcePath).dir().filePath(toQt(m_draft.kernel));
    m_path->setText(stem + ".toml");
    for (int copy = 2; QFileInfo::exists(m_path->text()); ++copy)
        m_path->setText(stem + "-" + QString::number(copy) + ".toml");

    m_arguments->setRowCount(0);
    for (const ProblemDraft::Argument& argument : m_draft.arguments) {
        const int line = m_arguments->rowCount();
        m_arguments->insertRow(line);
        const auto put = [&](int column, const std::string& text, bool editable) {
            auto* item = new QTableWidgetItem(toQt(text));
            if (!editable)
                item->setFlags(Qt::ItemIsEnabled);
            if (!editable && column != NameColumn)
                item->setForeground(accents(palette()).quiet);
            m_arguments->setItem(line, column, item);
        };
        const Kind kind = argument.declared.kind;
        const char* const needs[] = {"a number of elements", "bytes of local memory", "a value", "width, height",
                                     "nothing"};
        put(NameColumn, argument.declared.name, false);
        put(TypeColumn, argument.type, kind == Kind::Buffer);
        const bool isStructure = kind == Kind::Scalar && argument.declared.structureBytes > 0;
        put(MeaningColumn, isStructure ? "bytes, in hexadecimal" : needs[static_cast<int>(kind)], false);
        put(ValueColumn, argument.value, kind != Kind::Sampler);
        put(FillColumn, argument.fill, kind == Kind::Buffer || kind == Kind::Image);
        m_arguments->item(line, FillColumn)->setToolTip("random, scene (a generated picture), or a number");
    }
}

void KernelForm::createProblem(bool tune)
{
    m_arguments->setCurrentItem(nullptr); // commits an open editor
    const QString path = QFileInfo(m_sourcePath)
                             .dir()
                             .absoluteFilePath(m_path->text() + (m_path->text().endsWith(".toml") ? "" : ".toml"));
    m_draft.source = QFileInfo(path).dir().relativeFilePath(m_sourcePath).toStdString();
    m_draft.sizes = m_sizes->text().toStdString();
    m_draft.global = m_global->text().toStdString();
    m_draft.options = m_options->text().toStdString();
    int line = 0;
    for (ProblemDraft::Argument& argument : m_draft.arguments) {
        const auto typed = [&](int column) { return m_arguments->item(line, column)->text().trimmed().toStdString(); };
        argument = {argument.declared, typed(TypeColumn), typed(ValueColumn), typed(FillColumn)};
        ++line;
    }
    const QPointer<KernelForm> form(this);
    m_jobs
        .run(
            Worker::Files,
            [draft = m_draft, file = path.toStdString()] {
                if (QFileInfo::exists(toQt(file)))
                    throw InputError(file, 0, "this file exists. Open it, or choose another name.");
                replaceFile(file, problemText(draft));
                try {
                    return describeTarget({.target = file}).id;
                } catch (const InputError& error) {
                    QFile::remove(toQt(file));
                    throw InputError(error.cause());
                }
            },
            [form, &work = m_work, &tuning = m_tuning, path, tune](const std::string&) {
                work.open(path, [&tuning, tune](const TargetPointer& target) {
                    if (tune)
                        tuning.tune(target);
                });
                if (form)
                    form->accept();
            },
            [form](const Failure& failure) {
                if (form) {
                    form->m_fault->setText(failure.message);
                    form->m_fault->show();
                }
            })
        .detach(&m_work);
}

} // namespace ndtune
