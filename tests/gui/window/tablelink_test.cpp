#include "tests/gui/window/windowfixture.h"

#include "engine/base/installation.h"
#include "engine/base/shellwords.h"
#include "engine/qt/qtext.h"
#include "engine/table/key.h"
#include "engine/table/tablefile.h"
#include "gui/table/tablepanel.h"

#include <QCheckBox>
#include <QLineEdit>
#include <QTableView>

namespace ndtune::test {
namespace {

class WindowTable : public Window {
protected:
    /// The problem k at n = 64, and a table with these rows, each for the config id in its key.
    void openWithRows(std::vector<Row> rows)
    {
        writeProblem("out[i] = i;");
        const std::string problem = m_scratch.write(
            "k.toml", "[sizes]\nn = 64\n[buffers.out]\ntype = 'int'\ncount = 'n'\n[[stages]]\nsource = 'k.cl'\n"
                      "kernel = 'k'\nglobal = ['n']\nargs = ['out']\ndefault_local = [1]\n");
        for (Row& row : rows)
            row.key = tableKey(row.key, *bench().device());
        putRows(m_scratch.path("table.json"), rows);
        bench().open(path("table.json"));
        ASSERT_TRUE(waitUntil([&] { return !find<TablePanel>().currentFile().isEmpty(); }));
        open(problem);
    }
    QTableView& grid()
    {
        const auto grids = m_window->findChildren<QTableView*>("tableGrid");
        return **std::ranges::find_if(grids, &QTableView::isVisible);
    }
    void ask(int line, const char* what)
    {
        grid().selectRow(line);
        auto& request = find<QAction>(QString("table.") + what);
        ASSERT_TRUE(waitUntil([&] {
            grid().clearSelection();
            grid().selectRow(line);
            return request.isEnabled();
        }));
        request.trigger();
    }
};

TEST_F(WindowTable, ARowIsShownMeasuredAndRetunedAtItsOwnSize)
{
    openWithRows({{.key = "k_64", .lws = {2, 1, 1}}, {.key = "k_32", .lws = {4, 1, 1}}});
    bench().show(nullptr);
    ask(1, "show");
    ASSERT_TRUE(waitUntil([&] { return bench().selected().has_value(); })) << banner();
    EXPECT_EQ(run().info().rules.gws, (Size3{32, 1, 1}));
    EXPECT_EQ(bench().selected()->lws, (Size3{4, 1, 1}));

    ask(0, "remeasure");
    ASSERT_TRUE(waitUntil([&] { return bench().hasUnsavedRuns() && bench().engine().isIdle(); })) << banner();
    EXPECT_EQ(run().info().rules.gws, (Size3{64, 1, 1}));
    for (const Size3& lws : {Size3{2, 1, 1}, {1, 1, 1}})
        EXPECT_EQ(run().index.times(run().index.run().find({.lws = lws}).value()).count, 9U);

    ask(1, "retune");
    ASSERT_TRUE(waitUntil([&] { return bench().run() && run().hasChoice(); })) << banner();
    EXPECT_EQ(run().info().rules.gws, (Size3{32, 1, 1}));
    EXPECT_EQ(run().info().baseline.lws, (Size3{4, 1, 1}));
}

TEST_F(WindowTable, AnotherDevicesRowIsNotRetunedOnThisOne)
{
    openWithRows({{.key = "k_64", .lws = {2, 1, 1}, .device = "Mali-G76"}});
    ask(0, "retune");
    settle();
    EXPECT_CONTAINS(banner(), "another device");
    EXPECT_TRUE(bench().entry()->runs.empty());
}

TEST_F(WindowTable, AnEditReplansOnlyItsOwnKernelAndKeepsTheSelection)
{
    openWithRows({{.key = "k_64", .lws = {2, 1, 1}}, {.key = "other", .lws = {4, 1, 1}}});
    const RunPointer plan = bench().run();
    const auto setX = [&](int line, const char* text) {
        grid().setCurrentIndex(grid().model()->index(line, 1));
        ASSERT_TRUE(grid().model()->setData(grid().currentIndex(), text));
    };
    setX(1, "8");
    EXPECT_EQ(bench().run(), plan);
    setX(0, "16");
    grid().setCurrentIndex(grid().model()->index(1, 1));
    ASSERT_TRUE(waitUntil([&] { return bench().run() && bench().run() != plan; }));
    EXPECT_EQ(run().info().baseline.lws, (Size3{16, 1, 1}));
    EXPECT_EQ(grid().currentIndex().row(), 1);
}

TEST_F(WindowTable, AProgramsNewLaunchesAreTunedIntoATableThatDidNotExist)
{
    TuneOptions options = bench().options();
    options.budget.maxLaunches = 6;
    bench().setOptions(options);
    action("Apply the Table to a Program…").trigger();
    find<QLineEdit>("command").setText(toQt(joinShellWords({installedPath("tests/bin/capture_scenes"), "plain"})));
    find<QLineEdit>("directory").setText(path("."));
    find<QLineEdit>("table").setText("new.json");
    find<QCheckBox>("tuneNew").setChecked(true);
    find<QAbstractButton>("start").click();
    settle();
    const std::size_t launches = static_cast<std::size_t>(
        std::ranges::count_if(bench().entries(), [](const EntryPointer& entry) { return entry->share.has_value(); }));
    ASSERT_GT(launches, 1U) << banner();
    EXPECT_EQ(readTable(m_scratch.path("new.json")).size(), launches);
    EXPECT_TRUE(waitUntil([&] { return find<TablePanel>().table()->size() == launches; }));

    const std::size_t entries = bench().entries().size();
    find<QAbstractButton>("start").click();
    settle();
    EXPECT_EQ(bench().entries().size(), entries) << "every launch has its row now";
}

} // namespace

} // namespace ndtune::test
