#include "gui/program/programform.h"

#include "gui/widgets/look.h"

#include <QCheckBox>
#include <QDir>
#include <QFileDialog>
#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>

namespace ndtune {

ProgramForm::ProgramForm(ProgramTuning& tuning)
    : m_tuning(tuning), m_command(new QLineEdit(tuning.request().command)),
      m_folder(new QLineEdit(tuning.request().workingFolder)), m_table(new QLineEdit(tuning.request().table)),
      m_check(new QLineEdit(tuning.request().checkFiles)), m_seconds(new QSpinBox),
      m_rewrites(new QCheckBox("Re&write kernels"))
{
    m_command->setObjectName("command");
    m_command->setPlaceholderText("./program --its arguments");
    m_command->setFont(fixedFont());
    m_folder->setObjectName("directory");
    m_folder->setPlaceholderText(QDir::currentPath());
    m_table->setToolTip("The table that gets the rows. It is made if it does not exist.");
    m_check->setPlaceholderText("files that it writes");
    m_check->setToolTip("These files must be the same with and without the table, like the program's standard output.");
    m_seconds->setRange(0, 86400);
    m_seconds->setSingleStep(10);
    m_seconds->setSuffix(" s");
    m_seconds->setSpecialValueText("automatic");
    m_seconds->setValue(tuning.request().maxSeconds);
    m_seconds->setToolTip("For all searches together. The program's own runs are not counted.");
    m_rewrites->setChecked(tuning.request().rewrites);
    m_rewrites->setToolTip("Also try changes to the kernels' source that keep their output bit for bit.");
    auto* browse = new QPushButton("Browse…");
    auto* optimize = new QPushButton;
    optimize->setObjectName("optimize");
    scaleFont(optimize, 1, true);

    const auto labelled = [](const char* text, QWidget* field) {
        auto* label = new QLabel(text);
        label->setBuddy(field);
        return label;
    };
    QBoxLayout* options = row({m_folder, browse, labelled("Ta&ble", m_table), m_table, labelled("C&ompare", m_check),
                               m_check, labelled("Bud&get", m_seconds), m_seconds, m_rewrites});
    options->setStretchFactor(m_folder, 2);
    options->setStretchFactor(m_table, 1);
    options->setStretchFactor(m_check, 1);
    options->setSpacing(8);
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->addWidget(labelled("Co&mmand", m_command), 0, 0);
    grid->addLayout(row({m_command, optimize}), 0, 1);
    grid->addWidget(labelled("Run &in", m_folder), 1, 0);
    grid->addLayout(options, 1, 1);
    setFocusProxy(m_command);
    setTabOrder(m_command, optimize);

    connect(browse, &QPushButton::clicked, this, [this] {
        if (const QString path = QFileDialog::getExistingDirectory(this, "Run in", m_folder->text()); !path.isEmpty())
            m_folder->setText(path);
    });
    connect(m_command, &QLineEdit::returnPressed, this, &ProgramForm::start);
    connect(optimize, &QPushButton::clicked, this, [this] { m_tuning.isRunning() ? m_tuning.stop() : start(); });
    const auto nameButton = [this, optimize] { optimize->setText(m_tuning.isRunning() ? "Stop" : "Optimize"); };
    connect(&tuning, &ProgramTuning::changed, this, nameButton);
    nameButton();
    optimize->setMinimumWidth(optimize->sizeHint().width() + 24);
}

ProgramTuning::Request ProgramForm::request() const
{
    return {m_command->text(), m_folder->text(),   m_table->text(),
            m_check->text(),   m_seconds->value(), m_rewrites->isChecked()};
}

} // namespace ndtune
