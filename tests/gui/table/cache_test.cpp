#include "engine/base/files.h"
#include "engine/table/contents.h"
#include "gui/table/contentspanel.h"
#include "tests/gui/table/panelfixture.h"
#include "tests/support/paths.h"

#include <QLabel>
#include <QMenu>
#include <QTreeWidget>

#include <algorithm>

using namespace ndtune;
using namespace ndtune::test;

namespace {

class TableCaches : public PanelFixture {
protected:
    /// An MNN cache with rows and binaries for two devices.
    static std::string cache() { return readFile(sourcePath("tests/fuzz/seeds/mnn/current.bin"), 1 << 20); }

    std::size_t binaries() const
    {
        std::size_t count = 0;
        for (const TableContent& part : tables().table()->format().contents(*tables().table()))
            count += part.kind == ContentKind::Binaries ? part.count : 0;
        return count;
    }

    /// Chooses the first entry of a submenu, and waits for its work.
    void chooseAndWait(const QString& name)
    {
        QMenu* menu = action(name).menu();
        emit menu->aboutToShow();
        menu->actions().first()->trigger();
        ASSERT_TRUE(waitUntil([&] { return models->jobs.isIdle(); }));
    }
};

} // namespace

TEST_F(TableCaches, ANewRowIsItsNeighboursKernelAtAnotherSize)
{
    for (const std::string& content : {cache(), std::string("2\nAdd_global_64_8 2 4 2\nAdd_global_65_8 0\n")}) {
        open("t" + std::to_string(content.size()), content);
        const Table before = *tables().table();
        grid().selectRow(0);
        EXPECT_CONTAINS(action("retune").statusTip().toStdString(), "itself can run this row's kernel");
        action("add").trigger();
        const Table saved = tableOf(text());
        ASSERT_EQ(saved.size(), before.size() + 1) << notice();
        const Row& added = tables().table()->row(before.size());
        EXPECT_EQ(added.lws, before.row(0).lws);
        EXPECT_EQ(added.sourceHash, before.row(0).sourceHash);
        EXPECT_GT(added.gws[0], before.row(0).gws[0]);
    }
}

TEST_F(TableCaches, ItsContentsAreListedTrimmedAndMergedBack)
{
    ContentsPanel contents(*panel, tables(), nullptr);
    open("whole", cache());
    const std::size_t all = binaries();
    const std::size_t rows = tables().table()->size();
    const auto summary = [&] { return contents.findChild<QLabel*>("contentsSummary")->text(); };
    open("trimmed", cache());
    ASSERT_TRUE(waitUntil([&] { return summary().contains("program binaries"); }));
    EXPECT_GT(contents.findChild<QTreeWidget*>()->topLevelItemCount(), 1);

    action("trim").trigger();
    ASSERT_TRUE(waitUntil([&] { return !summary().contains("binar"); }));
    chooseAndWait("keepDevice");
    EXPECT_LT(tables().table()->size(), rows);
    chooseAndWait("merge");
    EXPECT_EQ(tables().table()->size(), rows);
    EXPECT_EQ(binaries(), all);
}

TEST_F(TableCaches, RowsThatANewerReleaseWouldDropAreMarked)
{
    Table newer = tableOf(cache());
    Row row = newer.row(0);
    row.sourceHash = "another";
    newer.put(row);
    open("newer", formatTable(newer));
    open("older", cache());
    chooseAndWait("against");
    EXPECT_CONTAINS(notice(), "The release that wrote newer would void");
    ASSERT_NE(shown<QAbstractButton>("tableProblems"), nullptr);
    press("End Check");
    EXPECT_EQ(shown<QAbstractButton>("tableProblems"), nullptr);
}
