#include "gui/program/programworkspace.h"

#include "gui/program/programform.h"
#include "gui/program/programpanel.h"
#include "gui/program/programresult.h"
#include "gui/widgets/look.h"

#include <QBoxLayout>
#include <QPlainTextEdit>
#include <QTabWidget>

namespace ndtune {

ProgramWorkspace::ProgramWorkspace(ProgramTuning& tuning, ProgramPanel* singleSteps) : m_form(new ProgramForm(tuning))
{
    singleSteps->takeCommandFrom(*m_form);
    auto* output = new QPlainTextEdit;
    output->setReadOnly(true);
    output->setLineWrapMode(QPlainTextEdit::NoWrap);
    output->setMaximumBlockCount(2000);
    output->setFont(fixedFont());
    output->setAccessibleName("The program's output");
    output->setPlaceholderText("What the program prints appears here.");

    auto* tabs = new QTabWidget;
    tabs->setDocumentMode(true);
    tabs->setObjectName("programTabs");
    tabs->addTab(new ProgramResult(tuning), "Result");
    tabs->addTab(output, "Output");
    tabs->addTab(singleSteps, "Single steps");
    QBoxLayout* layout = column({m_form, tabs}, 10);
    layout->setSpacing(10);
    setLayout(layout);
    setFocusProxy(m_form);

    connect(&tuning, &ProgramTuning::started, this, [output, tabs] {
        output->clear();
        tabs->setCurrentIndex(0);
    });
    connect(&tuning, &ProgramTuning::printed, output, [output](const QString& text) {
        output->moveCursor(QTextCursor::End);
        output->insertPlainText(text);
    });
}

void ProgramWorkspace::start()
{
    m_form->start();
}

} // namespace ndtune
