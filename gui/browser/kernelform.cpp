#include "gui/browser/kernelform.h"

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/draft/drafter.h"
#include "engine/qt/qtext.h"
#include "gui/browser/argumenttable.h"
#include "gui/widgets/look.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QDir>
#include <QFile>
#include <QFileInfo>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPointer>
#include <QPushButton>
#include <QScreen>
#include <QSignalBlocker>
#include <QStringList>

#include <algorithm>
#include <stop_token>
#include <string>

namespace ndtune {

namespace {

QString unusedProblemPath(const QString& stem)
{
    QString path = stem + ".toml";
    for (int copy = 2; QFileInfo::exists(path); ++copy)
        path = stem + "-" + QString::number(copy) + ".toml";
    return path;
}

} // namespace

void KernelForm::openFor(const QString& sourcePath, Jobs& jobs, OpenWork& work, Tuning& tuning, QWidget* parent)
{
    (new KernelForm(sourcePath, jobs, work, tuning, parent))->open();
}

KernelForm::KernelForm(const QString& sourcePath, Jobs& jobs, OpenWork& work, Tuning& tuning, QWidget* parent)
    : QDialog(parent), m_jobs(jobs), m_work(work), m_tuning(tuning), m_sourcePath(sourcePath), m_folders(new QLineEdit),
      m_options(new QLineEdit), m_kernel(new QComboBox), m_sizes(new QLineEdit), m_global(new QLineEdit),
      m_path(new QLineEdit), m_arguments(new ArgumentTable), m_status(plainLabel({}, true))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle("Tune a Kernel of " + QFileInfo(sourcePath).fileName());
    resize(QSize(900, 640).boundedTo(screen()->availableSize() - QSize(20, 50)));
    m_folders->setObjectName("includeFolders");
    m_folders->setPlaceholderText("from the source's folder, with ; between them: ../common; include");
    m_options->setObjectName("buildOptions");
    m_options->setPlaceholderText("such as -DRADIUS=2 -DT=float");
    m_status->setObjectName("draftStatus");

    auto* form = new QFormLayout;
    form->addRow("&Include folders (-I)", m_folders);
    form->addRow("Build &options (-D)", m_options);
    form->addRow("&Kernel", m_kernel);
    form->addRow("&Sizes", m_sizes);
    form->addRow("&Global size", m_global);
    form->addRow(m_arguments);
    form->addRow("Problem &file", m_path);
    QLabel* help =
        plainLabel("The sizes are guesses: set them to those of your real launch. Values may use them, as in "
                   "width * height. A change of the folders or the options makes a new draft.",
                   true);
    makeQuiet(help);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    m_create = buttons->addButton("Create", QDialogButtonBox::ActionRole);
    m_createAndTune = buttons->addButton("Create and Tune", QDialogButtonBox::AcceptRole);
    m_create->setObjectName("createProblem");
    m_createAndTune->setObjectName("createAndTune");

    QBoxLayout* layout = column({help, m_status, buttons}, 10);
    layout->insertLayout(1, form, 1);
    layout->setSpacing(8);
    setLayout(layout);
    m_createAndTune->setDefault(true);
    // While the other fields wait for the draft, the focus falls on it, and Enter must not then close the form.
    buttons->button(QDialogButtonBox::Cancel)->setAutoDefault(false);
    m_create->setAutoDefault(false);

    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(this, &QDialog::finished, this, [this] { m_reading = {}; });
    connect(m_create, &QPushButton::clicked, this, [this] { createProblem(false); });
    connect(m_createAndTune, &QPushButton::clicked, this, [this] { createProblem(true); });
    connect(m_folders, &QLineEdit::editingFinished, this, &KernelForm::readSource);
    connect(m_options, &QLineEdit::editingFinished, this, &KernelForm::readSource);
    connect(m_kernel, &QComboBox::currentIndexChanged, this, &KernelForm::draftKernel);
    readSource();
}

void KernelForm::showStatus(const QString& text, const QColor& colour)
{
    m_status->setText(text);
    setTextColour(m_status, colour);
}

OnFailure KernelForm::failureShower()
{
    return [form = QPointer(this)](const Failure& failure) {
        if (form)
            form->showStatus(failure.message, accents(form->palette()).bad);
    };
}

void KernelForm::readSource()
{
    KernelFileRequest request{m_sourcePath.toStdString(), {}, m_options->text().trimmed().toStdString()};
    for (const QString& folder : m_folders->text().split(';', Qt::SkipEmptyParts))
        request.includeFolders.push_back(QFileInfo(m_sourcePath).dir().filePath(folder.trimmed()).toStdString());
    if (request == m_request)
        return;
    m_request = request;
    showDraft({});
    m_kernel->setEnabled(false);
    showStatus("Reading the source…");
    m_reading = m_jobs.run(
        Worker::Analysis, [request](const std::stop_token& stop) { return readKernelFile(request, stop); },
        [this](KernelFile file) { showKernels(std::move(file)); }, failureShower());
}

void KernelForm::showKernels(KernelFile file)
{
    const bool isFirst = m_kernel->count() == 0 && m_folders->text().isEmpty() && m_options->text().isEmpty();
    m_file = std::move(file);
    {
        const QSignalBlocker quiet(m_kernel);
        const QString chosen = m_kernel->currentText();
        m_kernel->clear();
        for (const KernelFacts& kernel : m_file.kernels)
            m_kernel->addItem(toQt(kernel.name));
        // Choosing one of these says which macro it needs.
        for (const HiddenKernel& kernel : m_file.hidden) {
            if (m_kernel->findText(toQt(kernel.name)) < 0)
                m_kernel->addItem(toQt(kernel.name));
        }
        m_kernel->setCurrentIndex(std::max(m_kernel->findText(chosen), 0));
    }
    m_kernel->setEnabled(true);
    if (isFirst)
        m_kernel->setFocus();
    draftKernel();
}

void KernelForm::draftKernel()
{
    showDraft({});
    showStatus("Trying a draft…");
    m_reading = m_jobs.run(
        Worker::Analysis,
        [file = m_file, kernel = m_kernel->currentText(),
         folder = QFileInfo(m_sourcePath).dir()](const std::stop_token& stop) {
            return std::pair(draftProblem(file, kernel.toStdString(), stop),
                             unusedProblemPath(folder.filePath(kernel)));
        },
        [this](std::pair<ProblemDraft, QString> drafted) {
            showDraft(std::move(drafted.first));
            m_path->setText(drafted.second);
        },
        failureShower());
}

void KernelForm::showDraft(std::optional<ProblemDraft> draft)
{
    for (QWidget* widget :
         std::initializer_list<QWidget*>{m_sizes, m_global, m_arguments, m_path, m_create, m_createAndTune})
        widget->setEnabled(draft.has_value());
    m_draft = draft.value_or(ProblemDraft());
    m_sizes->setText(toQt(m_draft.sizes));
    m_global->setText(toQt(m_draft.global));
    m_arguments->setArguments(m_draft.arguments);
    if (!draft)
        return;
    QStringList sentences;
    for (const std::string& warning : m_draft.warnings)
        sentences += toQt(warning);
    if (sentences.isEmpty())
        sentences += toQt(m_draft.trialNote);
    for (const std::string& define : m_draft.guessedDefines)
        sentences += toQt(define + " is a guess.");
    sentences += toQt(m_draft.groupNote);
    showStatus(sentences.join(' ').trimmed(),
               m_draft.warnings.empty() && m_draft.guessedDefines.empty() ? QColor() : accents(palette()).warning);
}

void KernelForm::createProblem(bool tune)
{
    const QString path = QFileInfo(m_sourcePath)
                             .dir()
                             .absoluteFilePath(m_path->text() + (m_path->text().endsWith(".toml") ? "" : ".toml"));
    m_draft.sizes = m_sizes->text().toStdString();
    m_draft.global = m_global->text().toStdString();
    m_draft.arguments = m_arguments->arguments();
    const QPointer<KernelForm> form(this);
    m_jobs
        .run(
            Worker::Files,
            [draft = m_draft, file = path.toStdString()] {
                if (QFileInfo::exists(toQt(file)))
                    throw InputError(file, 0, "this file exists. Open it, or choose another name.");
                replaceFile(file, problemText(draft, QFileInfo(toQt(file)).path().toStdString()));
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
            failureShower())
        .detach(&m_work);
}

} // namespace ndtune
