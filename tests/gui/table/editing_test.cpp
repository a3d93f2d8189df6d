#include "gui/table/tablemodel.h"
#include "tests/gui/table/panelfixture.h"

#include <QAbstractButton>
#include <QAbstractItemModelTester>
#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QCoreApplication>
#include <QDialog>
#include <QHeaderView>
#include <QItemSelectionModel>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QModelIndex>
#include <QObject>
#include <QTableView>
#include <QTest>
#include <qtestkeyboard.h>

using namespace ndtune;
using namespace ndtune::test;

namespace {

const std::string mali = "gemm_f16_100_g76_MP12;4;1;1\ngemm_f32_20_g76_MP12;16;2;1\npool_f16_3_midgard_MP12;8;1;1\n";

class TableEditing : public PanelFixture {
protected:
    void type(int line, Column column, const QString& value)
    {
        const QModelIndex index = cell(line, static_cast<int>(column));
        grid().selectionModel()->setCurrentIndex(index, QItemSelectionModel::NoUpdate);
        grid().edit(index);
        auto* editor = grid().findChildren<QLineEdit*>().last();
        editor->setText(value);
        QTest::keyClick(editor, Qt::Key_Return);
        QCoreApplication::processEvents();
    }

    void select(int top, Column left, int bottom, Column right)
    {
        grid().selectionModel()->select({cell(top, int(left)), cell(bottom, int(right))},
                                        QItemSelectionModel::ClearAndSelect);
    }

    /// Chooses the first entry of a submenu.
    void chooseFirst(const QString& name)
    {
        auto* menu = action(name).menu();
        emit menu->aboutToShow();
        menu->actions().first()->trigger();
    }
};

} // namespace

TEST_F(TableEditing, TypingIntoSelectedCellsIsOneStep)
{
    open("t.csv", mali);
    const QAbstractItemModelTester tester(grid().model(), QAbstractItemModelTester::FailureReportingMode::Fatal);
    const auto before = tables().table();
    select(0, Column::Z, 1, Column::Z);
    type(0, Column::Z, "3");
    EXPECT_EQ(text(), "gemm_f16_100_g76_MP12;4;1;3\ngemm_f32_20_g76_MP12;16;2;3\npool_f16_3_midgard_MP12;8;1;1\n");
    EXPECT_EQ(formatTable(*before), mali);
    EXPECT_TRUE(tables().isModified());
    action("undo").trigger();
    EXPECT_EQ(text(), mali);
    EXPECT_FALSE(tables().isModified());

    type(2, Column::X, "many");
    EXPECT_CONTAINS(notice(), "X takes a whole number");
    EXPECT_EQ(text(), mali);
    action("redo").trigger();
    EXPECT_EQ(tables().table()->row(1).lws[2], 3);
}

TEST_F(TableEditing, EditsFollowTheSortFilterAndGroups)
{
    open("t.csv", mali);
    const QAbstractItemModelTester tester(grid().model(), QAbstractItemModelTester::FailureReportingMode::Fatal);
    emit grid().horizontalHeader() -> sectionClicked(int(Column::Dimensions));
    QTest::keyClicks(shown<QLineEdit>("tableFilter"), "type:f16");
    EXPECT_EQ(shown<QLabel>("tableCount")->text().toStdString(), "2 of 3 rows for ACL");
    QTest::keyClick(shown<QComboBox>("tableGrouping"), Qt::Key_Down);
    ASSERT_EQ(grid().model()->rowCount(), 4);
    EXPECT_CONTAINS(cell(2, 0).data().toString().toStdString(), "pool  (1 row)");
    emit grid().clicked(cell(0, 0));
    ASSERT_EQ(grid().model()->rowCount(), 3);
    grid().selectAll();
    action("delete").trigger();
    EXPECT_EQ(brief(*tables().table()), "gemm_f16_100_g76_MP12=4,1,1 gemm_f32_20_g76_MP12=16,2,1");

    action("add").trigger();
    EXPECT_EQ(shown<QLineEdit>("tableFilter")->text().toStdString(), "");
    EXPECT_EQ(tables().table()->row(2).key, "kernel_1_g76_MP12");
}

TEST_F(TableEditing, EditsShowAgainstTheSavedTableUntilItIsSaved)
{
    open("t.csv", mali);
    EXPECT_TRUE(grid().isColumnHidden(TableModel::diffColumn));
    type(0, Column::X, "8");
    putRows({{"new_g76_MP12"}});
    EXPECT_FALSE(grid().isColumnHidden(TableModel::diffColumn));
    QStringList was;
    for (int line = 0; line < 4; ++line)
        was << cell(line, TableModel::diffColumn).data().toString();
    EXPECT_EQ(was.join('|').toStdString(), "{4,1,1}|||no row");
    EXPECT_EQ(cell(3, int(Column::X)).data().toString().toStdString(), "driver's");
    action("save").trigger();
    EXPECT_TRUE(waitUntil([&] { return grid().isColumnHidden(TableModel::diffColumn); }));
}

TEST_F(TableEditing, TheSelectionFollowsItsRowThroughAReload)
{
    open("t.csv", "a;1;1;1\nb;1;1;1\n");
    grid().selectRow(1);
    folder.write("t.csv", "b;2;1;1\nc;1;1;1\na;1;1;1\n");
    ASSERT_TRUE(hears("Reloaded t.csv"));
    ASSERT_NE(panel->currentRow(), nullptr);
    EXPECT_EQ(panel->currentRow()->key, "b");
    EXPECT_TRUE(grid().selectionModel()->isRowSelected(0));
}

TEST_F(TableEditing, ColumnsThatRepeatTheKeyGiveWayToIt)
{
    const auto isShown = [&](Column column) { return !grid().isColumnHidden(int(column)); };
    open("short.csv", mali);
    EXPECT_TRUE(isShown(Column::DataType) && isShown(Column::Target));
    EXPECT_FALSE(isShown(Column::ComputeUnits)) << "all rows have the same";
    EXPECT_FALSE(isShown(Column::Layout)) << "no row has one";
    open("long.csv", std::string(300, 'k') + mali);
    EXPECT_FALSE(isShown(Column::DataType) || isShown(Column::Target));
    EXPECT_GT(grid().columnWidth(int(Column::Key)), grid().width() * 3 / 4);
}

TEST_F(TableEditing, WhatIsDisabledSaysWhy)
{
    open("t.csv", mali);
    grid().selectRow(0);
    EXPECT_CONTAINS(action("retune").statusTip().toStdString(), "Link the table to its program");
    for (const QAction* each : panel->fileActions() + panel->editActions() + panel->toolActions()) {
        if (!each->isEnabled()) {
            EXPECT_TRUE(each->toolTip().endsWith('.')) << each->text().toStdString();
        }
    }
}

TEST_F(TableEditing, CopyAndPaste)
{
    open("t.csv", "a;1;1;1\nb;2;2;2\n");
    select(0, Column::X, 1, Column::Y);
    action("copy").trigger();
    EXPECT_EQ(QApplication::clipboard()->text().toStdString(), "1\t1\n2\t2");
    QApplication::clipboard()->setText("5\t6\r\n7\t8\r\n");
    select(0, Column::Y, 0, Column::Y);
    action("paste").trigger();
    EXPECT_EQ(text(), "a;1;5;6\nb;2;7;8\n");
    select(1, Column::Y, 1, Column::Y);
    action("paste").trigger();
    EXPECT_CONTAINS(notice(), "beyond the table");
    QApplication::clipboard()->setText("c\t3\t3\t3\na\t4\t4\t4\n");
    action("paste").trigger();
    EXPECT_EQ(text(), "a;4;4;4\nb;2;7;8\nc;3;3;3\n");
    EXPECT_CONTAINS(notice(), "replaced 1 row");

    tables().addNew(jsonFormat());
    putRows({measuredRow()});
    action("cut").trigger();
    EXPECT_EQ(tables().table()->size(), 0);
    tables().addNew(jsonFormat());
    action("paste").trigger();
    EXPECT_EQ(tables().table()->rowsInEffect(), std::vector{measuredRow()});
}

TEST_F(TableEditing, ReplaceActsOnTheRowsThatShow)
{
    open("t.csv", mali);
    QTest::keyClicks(shown<QLineEdit>("tableFilter"), "gemm");
    action("replace").trigger();
    shown<QLineEdit>("tableFind")->setText("f16");
    shown<QLineEdit>("tableReplacement")->setText("u8");
    press("Replace All");
    EXPECT_EQ(tables().table()->row(0).key, "gemm_u8_100_g76_MP12");
    EXPECT_EQ(tables().table()->row(2).key, "pool_f16_3_midgard_MP12");
}

TEST_F(TableEditing, ChecksAreLiveAndKnownKernelsLink)
{
    open("t.csv", mali + "<b>k</b>;1;1;1\n");
    EXPECT_EQ(shown<QAbstractButton>("tableProblems"), nullptr);
    changeContext([](CheckContext& context) { context.device = DeviceInfo{.name = "small", .maxGroupSize = 16}; });
    EXPECT_CONTAINS(cell(1, TableModel::checkColumn).data().toString().toStdString(), "above the limit of 16 on small");
    type(0, Column::Y, "0");
    EXPECT_CONTAINS(cell(3, 0).data(Qt::ToolTipRole).toString().toStdString(), "&lt;b&gt;");
    QTest::keyClicks(shown<QLineEdit>("tableFilter"), "pool");
    press("2 problems");
    EXPECT_EQ(grid().model()->rowCount(), 2);

    QString asked;
    QObject::connect(panel.get(), &TablePanel::rowActionRequested, [&](const QString& key) { asked = key; });
    changeContext([](CheckContext& context) { context.setKernels({{"gemm_f32_20"}}); });
    grid().setCurrentIndex(cell(0, 0));
    EXPECT_FALSE(action("retune").isEnabled());
    panel->showKey("gemm_f32_20_g76_MP12");
    action("retune").trigger();
    EXPECT_EQ(asked.toStdString(), "gemm_f32_20_g76_MP12");
    asked.clear();
    QTest::mouseClick(grid().viewport(), Qt::LeftButton, {}, grid().visualRect(cell(1, int(Column::Kernel))).center());
    EXPECT_EQ(asked.toStdString(), "gemm_f32_20_g76_MP12") << "one click follows the link";
}

TEST_F(TableEditing, MergeShowsConflictsAndDiffShowsTheRest)
{
    open("a.csv", "a;9;1;1\nb;9;1;1\nc;9;1;1\n");
    open("b.csv", "a;1;1;1\nb;1;1;1\n");
    chooseFirst("merge");
    ASSERT_TRUE(waitUntil([&] { return shown<QDialog>(); }));
    auto* conflicts = shown<QDialog>()->findChild<QTableView*>();
    ASSERT_EQ(conflicts->model()->rowCount(), 2);
    emit conflicts->clicked(conflicts->model()->index(1, 2));
    press("Merge");
    ASSERT_TRUE(waitUntil([&] { return tables().isModified(); }));
    EXPECT_EQ(text(), "a;1;1;1\nb;9;1;1\nc;9;1;1\n");

    chooseFirst("compare");
    ASSERT_TRUE(waitUntil([&] { return notice().starts_with("Against a.csv: 1 difference"); }));
    EXPECT_EQ(cell(0, TableModel::diffColumn).data().toString().toStdString(), "{9,1,1}");
    EXPECT_EQ(cell(1, TableModel::diffColumn).data().toString().toStdString(), "");
    press("List Them");
    ASSERT_TRUE(waitUntil([&] { return shown<QDialog>(); }));
    const auto* differences = shown<QDialog>()->findChild<QTableView*>()->model();
    ASSERT_EQ(differences->rowCount(), 1);
    EXPECT_EQ(differences->index(0, 2).data().toString().toStdString(), "{9,1,1}");
}

TEST_F(TableEditing, RetargetAndRepairCanBeUndone)
{
    open("t.csv", mali + "\n");
    press("Repair");
    ASSERT_TRUE(waitUntil([&] { return text() == mali; }));
    action("retarget").trigger();
    ASSERT_TRUE(waitUntil([&] { return shown<QDialog>()->findChild<QComboBox*>()->currentText() == "g76_MP12"; }));
    shown<QLineEdit>("retargetTo")->setText("g78_MP14");
    press("OK");
    ASSERT_TRUE(waitUntil([&] { return text() != mali; }));
    EXPECT_EQ(tables().table()->row(2).key, "pool_f16_3_midgard_MP14");
    action("undo").trigger();
    action("undo").trigger();
    EXPECT_EQ(text(), mali + "\n");
}

TEST_F(TableEditing, ALargeTableIsFilteredOnTheWorker)
{
    std::string rows;
    for (int row = 0; row < 6000; ++row)
        rows += "k_" + std::to_string(row) + "_end;1;1;1\n";
    open("t.csv", rows);
    grid().selectRow(0);
    QTest::keyClicks(shown<QLineEdit>("tableFilter"), "_5999_");
    ASSERT_TRUE(waitUntil([&] { return grid().model()->rowCount() == 1; }));
    type(0, Column::X, "0");
    EXPECT_EQ(tables().table()->row(5999).lws[0], 0);
    EXPECT_TRUE(waitUntil([&] { return shown<QAbstractButton>("tableProblems"); }));
}
