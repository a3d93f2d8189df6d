#include "tests/gui/window/windowfixture.h"

#include "engine/base/installation.h"
#include "engine/base/shellwords.h"
#include "engine/capture/capture.h"
#include "engine/qt/qtext.h"
#include "engine/table/key.h"
#include "engine/table/tablefile.h"
#include "gui/space/mapgroup.h"
#include "gui/table/tablemodel.h"
#include "gui/table/tablepanel.h"

#include <QAbstractButton>
#include <QAction>
#include <QButtonGroup>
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
        const std::string problem = writeSizedProblem("out[i] = i;");
        for (Row& row : rows)
            row.key = tableKey(row.key, *devices().chosen());
        putRows(m_scratch.path("table.json"), rows);
        work().open(path("table.json"));
        ASSERT_TRUE(waitUntil([&] { return !tables().current().path().isEmpty(); }));
        open(problem);
    }
    QTableView& grid()
    {
        m_window->showWorkspace(Workspace::Tables);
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
    selection().show(nullptr);
    ask(1, "show");
    ASSERT_TRUE(waitUntil([&] { return selection().configuration().has_value(); })) << banner();
    EXPECT_EQ(run().info().rules.gws, (Size3{32, 1, 1}));
    EXPECT_EQ(selection().configuration()->lws, (Size3{4, 1, 1}));

    ask(0, "remeasure");
    ASSERT_TRUE(waitUntil([&] { return selection().run() && run().index().size() > 0 && models().jobs.isIdle(); }))
        << banner();
    EXPECT_EQ(run().info().rules.gws, (Size3{64, 1, 1}));
    for (const Size3& lws : {Size3{2, 1, 1}, {1, 1, 1}})
        EXPECT_EQ(run().index().times(run().index().run().find({.lws = lws}).value()).count, 9U);

    ask(1, "retune");
    ASSERT_TRUE(waitUntil([&] { return isSearched(); })) << banner();
    EXPECT_EQ(run().info().rules.gws, (Size3{32, 1, 1}));
    EXPECT_EQ(run().info().baseline.lws, (Size3{4, 1, 1}));
}

TEST_F(WindowTable, AnAclTableIsLinkedToItsProgramAndItsCostliestRowIsRetuned)
{
    openTable("t.csv", "lws\nunused_f32_8_midgard_MP2;1;1;1\nheavy_f32_32_midgard_MP2;1;1;1\n");
    EXPECT_FALSE(find<QAbstractButton>("retuneCostliest").isEnabled());
    find<QLineEdit>("linkCommand").setText(toQt(joinShellWords({installedPath("tests/bin/acl_standin"), "{table}"})));
    find<QAbstractButton>("link").click();
    settle();
    ASSERT_TRUE(tables().current().links()) << banner();
    const auto cell = [&](int line, Column column) {
        return grid().model()->index(line, static_cast<int>(column)).data().toString().toStdString();
    };
    EXPECT_CONTAINS(cell(0, Column::Key), "heavy") << "the costliest comes first";
    EXPECT_FALSE(grid().isColumnHidden(static_cast<int>(Column::Share)));
    grid().selectRow(1);
    EXPECT_TRUE(labelComesToShow("rowObstacle", "never uses this row"));

    grid().selectRow(0);
    find<QAbstractButton>("retuneCostliest").click();
    settle();
    EXPECT_CONTAINS(banner(), "1 row has a new size");
    ASSERT_TRUE(waitUntil([&] { return cell(0, Column::X) != "1" || cell(0, Column::Y) != "1"; }));
    EXPECT_EQ(grid().model()->index(0, TableModel::diffColumn).data().toString().toStdString(), "{1,1,1}");
    EXPECT_TRUE(grid().selectionModel()->isRowSelected(0));
    EXPECT_EQ(tables().current().history().undoName(), "Retune");
    EXPECT_TRUE(waitUntil([&] { return find<MapGroup>("rowMap").grid().width() > 1; }));
}

TEST_F(WindowTable, AnotherDevicesRowIsNotRetunedOnThisOne)
{
    openWithRows({{.key = "k_64", .lws = {2, 1, 1}, .device = "Mali-G76"}});
    ask(0, "retune");
    settle();
    EXPECT_CONTAINS(banner(), "another device");
    EXPECT_TRUE(target()->runs().empty());
}

TEST_F(WindowTable, AnEditReplansOnlyItsOwnKernelAndKeepsTheSelection)
{
    openWithRows({{.key = "k_64", .lws = {2, 1, 1}}, {.key = "other", .lws = {4, 1, 1}}});
    const RunPointer plan = selection().run();
    const auto setX = [&](int line, const char* text) {
        grid().setCurrentIndex(grid().model()->index(line, 1));
        ASSERT_TRUE(grid().model()->setData(grid().currentIndex(), text));
    };
    setX(1, "8");
    EXPECT_EQ(selection().run(), plan);
    setX(0, "16");
    grid().setCurrentIndex(grid().model()->index(1, 1));
    ASSERT_TRUE(waitUntil([&] { return selection().run() && selection().run() != plan; }));
    EXPECT_EQ(run().info().baseline.lws, (Size3{16, 1, 1}));
    EXPECT_EQ(grid().currentIndex().row(), 1);
}

} // namespace

} // namespace ndtune::test
