#include "gui/shell/startpage.h"

#include "engine/base/installation.h"
#include "engine/qt/qtext.h"
#include "gui/shell/look.h"
#include "gui/shell/workbench.h"

#include <QBoxLayout>
#include <QCommandLinkButton>
#include <QLabel>

namespace ndtune {

StartPage::StartPage(Workbench& workbench)
{
    auto* logo = new QLabel;
    logo->setPixmap(namedIcon("ndtune").pixmap({52, 52}, devicePixelRatioF()));
    QLabel* title = plainLabel("NDTune");
    scaleFont(title, 2, true);
    QLabel* subtitle = plainLabel("Find an OpenCL kernel's fastest local size, and see why it wins.");
    makeQuiet(subtitle);
    QBoxLayout* heading = row({logo, nullptr}, 6);
    heading->insertLayout(1, column({title, subtitle}));
    heading->setSpacing(12);

    QBoxLayout* choices = column({nullptr});
    choices->addLayout(heading);
    const auto offer = [&](const char* icon, const QString& text, const QString& description, auto act) {
        auto* button = new QCommandLinkButton(text, description);
        button->setIcon(namedIcon(icon));
        button->setObjectName(icon);
        button->setMinimumWidth(440);
        connect(button, &QAbstractButton::clicked, this, act);
        choices->addWidget(button);
    };
    const auto tuning = [&workbench](const QString& target) {
        return [&workbench, target] {
            workbench.open(target, [&workbench] {
                // Recorded times cost nothing, so the whole map is filled.
                const bool recorded = workbench.entry()->isRecorded();
                workbench.tune(workbench.entry(), {.mode = recorded ? std::optional(Mode::Full) : std::nullopt});
            });
        };
    };
    offer("tune", "Tune a sample", "A Sobel filter on the chosen device.", tuning("sobel3x3"));
    offer("map", "Explore a GPU", "A transpose as recorded on an H100. It needs no device.",
          tuning(toQt(installedPath("share/ndtune/resources/samples/transpose_3840x2160.csv"))));
    offer("open", "Open your own", "A .cl file, a problem, a run or a table. You can also drop it here.",
          &StartPage::openRequested);
    offer("capture", "Capture a program", "Record and tune the kernels of a program, without changing it.",
          &StartPage::captureRequested);
    offer("help", "Take the tour", "The window in five minutes.", &StartPage::tourRequested);
    choices->addStretch();

    auto* content = new QWidget;
    QBoxLayout* centred = row({nullptr, nullptr}, 8);
    centred->insertLayout(1, choices);
    content->setLayout(centred);
    setLayout(column({scrolling(content)}));
}

} // namespace ndtune
