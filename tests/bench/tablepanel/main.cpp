// How long the table editor keeps the window from answering while it works on a large table.

#include "engine/base/stopwatch.h"
#include "engine/table/formats.h"
#include "engine/table/tablefile.h"
#include "gui/model/tableprogram.h"
#include "gui/table/tablepanel.h"
#include "tests/bench/table/sampletable.h"

#include <QAction>
#include <QApplication>
#include <QEventLoop>
#include <QLineEdit>
#include <QObject>
#include <QTableView>
#include <QTemporaryDir>
#include <QTimer>

#include <cstdio>

using namespace ndtune;

namespace {

void measure(const char* name, const std::function<void()>& start, const std::function<bool()>& isDone)
{
    const Stopwatch total;
    Stopwatch sinceTick;
    double longest = 0;
    int ticksSinceDone = 0;
    QEventLoop loop;
    QTimer ticks;
    QObject::connect(&ticks, &QTimer::timeout, [&] {
        longest = std::max(longest, std::exchange(sinceTick, {}).milliseconds());
        // A few more, to take in the repaint.
        if (isDone() && ++ticksSinceDone == 5)
            loop.quit();
    });
    ticks.start(2);
    start();
    loop.exec();
    std::printf("  %-12s done in %7.0f ms, longest stall %5.0f ms\n", name, total.milliseconds(), longest);
}

} // namespace

int main(int argc, char** argv)
{
    const QApplication application(argc, argv);
    for (const int rows : {100'000, 1'000'000}) {
        const QTemporaryDir folder;
        const QString path = folder.filePath("table.csv");
        saveTable(path.toStdString(), sampleTable(rows, formatNamed("acl")));
        Jobs jobs;
        Messages messages;
        Tables tables(jobs, messages, folder.path());
        TableProgram program(jobs, messages, tables);
        TablePanel panel(tables, program);
        panel.resize(1366, 400);
        panel.show();
        const auto grid = [&] { return panel.findChildren<QTableView*>().last(); };
        const auto trigger = [&](const char* name) {
            return [&panel, name] { panel.findChild<QAction*>(name)->trigger(); };
        };
        const auto filter = [&](const char* text) {
            return [&panel, text] {
                auto* edit = panel.findChild<QLineEdit*>("tableFilter");
                edit->setText(text);
                emit edit->textEdited(text);
            };
        };
        const auto atOnce = [] { return true; };

        std::printf("%d rows\n", rows);
        measure("idle", [] {}, atOnce);
        measure("open", [&] { tables.open(path); }, [&] { return !tables.files().isEmpty(); });
        measure("filter", filter("gemm type:f16"), [&] { return grid()->model()->rowCount() < rows; });
        measure("clear filter", filter(""), [&] { return grid()->model()->rowCount() == rows; });
        measure("edit a cell", [&] { grid()->model()->setData(grid()->model()->index(5, 1), "3"); }, atOnce);
        measure("add a row", [&] { tables.current().putRows({{"new"}}, "Add"); }, atOnce);
        measure("undo", trigger("table.undo"), atOnce);
        measure("select all", [&] { grid()->selectAll(); }, atOnce);
        measure("save", trigger("table.save"), [&] { return !tables.isModified(); });
    }
}
