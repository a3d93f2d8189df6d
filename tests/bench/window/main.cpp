// The real window while a search streams 65,536 results in: stalls of the event loop, the cost of a redraw beside a
// bare QCustomPlot colour map, the time that Stop takes on a hung kernel, and memory.

#include "engine/base/files.h"
#include "engine/base/format.h"
#include "engine/base/stopwatch.h"
#include "engine/measure/statistics.h"
#include "gui/plots/chartpanel.h"
#include "gui/shell/kernelworkspace.h"
#include "gui/shell/mainwindow.h"
#include "gui/space/heatmap.h"
#include "gui/space/spacepanel.h"
#include "gui/widgets/detailtabs.h"
#include "tests/qt/eventloop.h"

#include <qcustomplot.h>

#include <QTabWidget>
#include <QTemporaryDir>

#include <sys/resource.h>

#include <cstdio>
#include <fstream>

namespace {

using namespace ndtune;
using test::waitUntil;

constexpr int side = 256;

double timeAt(int x, int y)
{
    return 1 + std::hypot(x - 90, y - 170) / 100 + 0.1 * std::sin(x * 1.3 + y * y);
}

/// This thread's own time, which other programs on a busy machine do not add to.
double threadMs()
{
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) * 1e3 + static_cast<double>(now.tv_nsec) / 1e6;
}

/// The time for which this thread was ready to run and had no core.
double waitedForCoreMs()
{
    double running = 0;
    double waiting = 0;
    std::ifstream("/proc/thread-self/schedstat") >> running >> waiting;
    return waiting / 1e6;
}

template <typename Widget>
Widget& find(const QWidget& window)
{
    for (QWidget* child : window.findChildren<QWidget*>()) {
        if (auto* found = dynamic_cast<Widget*>(child))
            return *found;
    }
    std::abort();
}

void stream(Models& models, const QString& space, const char* view)
{
    if (const TargetPointer shown = models.selection.target())
        models.work.close(shown);
    waitUntil([] { return false; }, 1);

    double longestWall = 0;
    double longestOwn = 0;
    double waitedInLongest = 0;
    double lastOwn = threadMs();
    double lastWaited = waitedForCoreMs();
    Stopwatch sinceTick;
    QTimer ticker;
    ticker.setTimerType(Qt::PreciseTimer);
    QObject::connect(&ticker, &QTimer::timeout, [&] {
        const double waited = waitedForCoreMs();
        if (const double wall = sinceTick.milliseconds(); wall > longestWall) {
            longestWall = wall;
            waitedInLongest = waited - lastWaited;
        }
        lastWaited = waited;
        longestOwn = std::max(longestOwn, threadMs() - lastOwn);
        lastOwn = threadMs();
        sinceTick = {};
    });
    ticker.start(1);
    const Stopwatch whole;
    models.work.open(space);
    waitUntil([&] { return models.jobs.isIdle(); });
    const double seconds = whole.seconds();
    waitUntil([] { return false; }, 1);
    std::printf("%-20s %zu results in %.1f s; longest stall %.1f ms of its own, %.1f ms by the clock, of which %.1f ms "
                "without a core\n",
                view, models.selection.run()->index().size(), seconds, longestOwn, longestWall, waitedInLongest);
}

void compareRedraws(SpacePanel& panel)
{
    QCustomPlot bare;
    bare.resize(panel.map().size());
    bare.show();
    auto* map = new QCPColorMap(bare.xAxis, bare.yAxis);
    map->data()->setSize(side, side);
    map->data()->setRange({0, side - 1}, {0, side - 1});
    map->setInterpolate(false);
    map->setGradient(QCPColorGradient::gpThermal);
    map->setDataRange({1, 3});
    bare.rescaleAxes();
    std::vector<double> values;
    for (int cell = 0; cell < side * side; ++cell)
        values.push_back(timeAt(cell % side, cell / side));

    // Both go from changed data to painted pixels, in turns.
    std::vector<double> ours;
    std::vector<double> theirs;
    for (int round = 0; round < 41; ++round) {

        const double start = threadMs();
        panel.refresh();
        panel.map().repaint();
        const double middle = threadMs();
        for (int cell = 0; cell < side * side; ++cell)
            map->data()->setCell(cell % side, cell / side, values[static_cast<std::size_t>(cell)]);
        bare.replot(QCustomPlot::rpQueuedRefresh); // or it would be painted twice
        bare.repaint();
        ours.push_back(middle - start);
        theirs.push_back(threadMs() - middle);
        QApplication::processEvents();
    }
    std::printf("redraw at %dx%d: %.2f ms; a bare colour map %.2f ms; ratio %.2f\n", bare.width(), bare.height(),
                median(ours), median(theirs), median(ours) / median(theirs));
}

void stopHungKernel(Models& models, const QTemporaryDir& folder)
{
    replaceFile(
        folder.filePath("k.cl").toStdString(),
        "kernel void k(global volatile int* out) { do out[get_global_id(0)] = 1; while (get_local_size(0) > 1); }");
    replaceFile(folder.filePath("k.toml").toStdString(),
                "[buffers.out]\ntype = 'int'\ncount = 64\n[[stages]]\nsource = 'k.cl'\n"
                "kernel = 'k'\nglobal = [64]\nargs = ['out']\ndefault_local = [1]\n");
    models.work.open(folder.filePath("k.toml"), [&](const TargetPointer& opened) { models.tuning.tune(opened); });
    if (!waitUntil([&] { return models.tuning.liveRun() && models.tuning.liveRun()->index().size() > 0; }, 60))
        return static_cast<void>(std::puts("stop                 not measured: the kernel did not start"));
    waitUntil([] { return false; }, 3);
    const Stopwatch stopping;
    models.tuning.stopAll();
    waitUntil([&] { return !models.tuning.isQueued(*models.selection.target()); });
    std::printf("stop on a hung kernel %.0f ms\n", stopping.milliseconds());
}

} // namespace

int main(int argc, char** argv)
{
    const QTemporaryDir folder;
    for (const char* name : {"XDG_CONFIG_HOME", "XDG_DATA_HOME"})
        qputenv(name, folder.path().toLocal8Bit());
    ::setenv("QT_QPA_PLATFORM", "offscreen", 0);
    const QApplication application(argc, argv);
    QApplication::setStyle("Fusion");

    std::string text = "lws_x,lws_y,lws_z,status,times_ms\n";
    for (int cell = 0; cell < side * side; ++cell)
        text += formatText("{},{},1,ok,{:.5f}\n", 1 + cell % side, 1 + cell / side, timeAt(cell % side, cell / side));
    const QString space = folder.filePath("space.csv");
    replaceFile(space.toStdString(), text);

    Models models;
    MainWindow window(models);
    window.start({});
    window.resize(1366, 768);
    TuneOptions options;
    options.mode = Mode::Full;
    models.tuning.setOptions(options);
    stream(models, space, "map and ranking");
    compareRedraws(find<SpacePanel>(window));
    DetailTabs& details = window.kernel().details();
    details.bar().setCurrentIndex(1);
    static_cast<ChartPanel*>(details.openPage())->showChart(ChartKind::Volume);
    stream(models, space, "map and volume");
    details.bar().setCurrentIndex(2);
    stream(models, space, "map and table");
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    std::printf("peak memory          %.0f MB\n", static_cast<double>(usage.ru_maxrss) * 1024 / 1e6);
    stopHungKernel(models, folder);
}
