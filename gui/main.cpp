#include "engine/base/installation.h"
#include "engine/base/standardstreams.h"
#include "engine/qt/qtext.h"
#include "gui/shell/mainwindow.h"
#include "gui/shell/windowstyle.h"

#include <QApplication>

#include <cstdio>
#include <span>
#include <string>
#include <string_view>

int main(int argc, char** argv)
{
    ndtune::reserveStandardDescriptors();
    // These need no display.
    for (const std::string_view argument : std::span(argv + 1, argv + argc)) {
        if (argument == "--version")
            return std::printf("ndtune-gui %s\n", ndtune::version().c_str()) < 0;
        if (argument == "--help" || argument == "-h") {
            return std::puts(
                       "Usage: ndtune-gui [FILE...]\n\n"
                       "Opens the NDTune workbench. A FILE is a built-in kernel's id, a problem file, a .cl file,\n"
                       "a capture folder, a recorded space, a journal, a table, or another tuner's results.") < 0;
        }
    }

    QApplication application(argc, argv);
    QApplication::setOrganizationName("ndtune");
    QApplication::setApplicationName("ndtune-gui");
    QApplication::setApplicationVersion(ndtune::toQt(ndtune::version()));
    QApplication::setDesktopFileName("ndtune");
    QApplication::setStyle(new ndtune::WindowStyle);

    ndtune::Models models;
    ndtune::MainWindow window(models);
    QStringList files = QApplication::arguments().mid(1);
    files.removeOne("--");
    window.start(files);
    return QApplication::exec();
}
