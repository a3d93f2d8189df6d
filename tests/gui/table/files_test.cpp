#include "engine/table/tablefile.h"
#include "tests/gui/table/panelfixture.h"

#include <QDialog>
#include <QDir>
#include <QFileDialog>
#include <QLineEdit>
#include <QMessageBox>

#include <cstdlib>

using namespace ndtune;
using namespace ndtune::test;

namespace {

class TableFiles : public PanelFixture {
protected:
    void answer(QMessageBox::StandardButton button) const
    {
        onDialog([button](QDialog& dialog) { dynamic_cast<QMessageBox&>(dialog).button(button)->click(); });
    }

    void chooseFile(const std::string& name, const std::function<void()>& then = [] {}) const
    {
        onDialog([this, name, then](QDialog& dialog) {
            dialog.findChild<QLineEdit*>("fileNameEdit")->setText(path(name));
            dialog.accept();
            then();
        });
    }

    int recoveryFiles() const { return int(QDir(path("recovery")).entryList({"*.unsaved"}).size()); }
};

} // namespace

TEST_F(TableFiles, SaveKeepsLaterEditsUnsaved)
{
    open("t.csv", "lws\r\na; 4;2;1\r\n");
    putRows({{"b", {8, 1, 1}}});
    action("save").trigger();
    putRows({{"c"}});
    ASSERT_TRUE(hears("Saved 2 rows"));
    EXPECT_CONTAINS(said, "20.11 and older cannot");
    EXPECT_EQ(folder.read("t.csv"), "lws\r\na; 4;2;1\r\nb;8;1;1\r\n");
    EXPECT_TRUE(tables().isModified());
    action("undo").trigger();
    EXPECT_FALSE(tables().isModified());
}

TEST_F(TableFiles, ABadFileIsReportedWithItsLine)
{
    tables().open(QString::fromStdString(folder.write("t.csv", "a;1;1;1\nb;-1;1;1\n")));
    EXPECT_TRUE(hears("t.csv:2: x is '-1'"));
    EXPECT_TRUE(tables().files().isEmpty());
}

TEST_F(TableFiles, SavingAsCsvSaysWhatIsDropped)
{
    putRows({measuredRow("k")});
    std::string question;
    chooseFile("out.csv", [&] {
        onDialog([&](QDialog& dialog) {
            auto& box = dynamic_cast<QMessageBox&>(dialog);
            question = box.text().toStdString();
            box.button(QMessageBox::Save)->click();
        });
    });
    action("save").trigger();
    ASSERT_TRUE(hears("Saved 1 row"));
    EXPECT_CONTAINS(question, "the parameters of 1 row");
    EXPECT_EQ(folder.read("out.csv"), "lws wbsm\nk;8;4;1;-1\n");

    EXPECT_FALSE(putRows({measuredRow("j")}));
    ASSERT_EQ(last.choices.at(0).text.toStdString(), "Add to a New JSON Table");
    Message(last).choices[0].act();
    EXPECT_EQ(tables().table()->rowsInEffect(), std::vector{measuredRow("j")});
}

TEST_F(TableFiles, ExportAndSplit)
{
    open("t.csv", "a_g76_MP12;4;2;1\nb_g78_MP14;1;1;1\n");
    chooseFile("t.h");
    action("header").trigger();
    ASSERT_TRUE(waitUntil([&] { return notice().starts_with("Wrote"); }));
    EXPECT_CONTAINS(folder.read("t.h"), "\"a_g76_MP12\"");
    chooseFile("");
    action("split").trigger();
    ASSERT_TRUE(waitUntil([&] { return notice().starts_with("Wrote 2 tables"); }));
    EXPECT_EQ(folder.read("t-g78_MP14.csv"), "b_g78_MP14;1;1;1\n");
}

TEST_F(TableFiles, AnOutsideChangeIsTakenOrCombined)
{
    open("t.csv", "a;1;1;1\nb;1;1;1\nc;1;1;1\n");
    ndtune::putRows(folder.path("t.csv"), {{"d"}});
    ASSERT_TRUE(waitUntil([&] { return tables().table()->size() == 4; }));
    EXPECT_FALSE(tables().isModified());

    putRows({{"a", {2, 1, 1}}});
    const std::string theirs = "a;3;1;1\nb;3;1;1\nd;0;0;0\ne;3;1;1\n";
    folder.write("t.csv", theirs);
    action("save").trigger();
    ASSERT_TRUE(hears("was not saved"));
    EXPECT_EQ(folder.read("t.csv"), theirs);
    press("Combine with My Edits");
    ASSERT_TRUE(hears("yours stay in 1 row"));
    action("save").trigger();
    ASSERT_TRUE(hears("Saved 4 rows"));
    EXPECT_EQ(folder.read("t.csv"), "a;2;1;1\nb;3;1;1\nd;0;0;0\ne;3;1;1\n");

    putRows({{"f"}});
    folder.write("t.csv", "broken;\n");
    ASSERT_TRUE(waitUntil([&] { return notice().starts_with("Another program"); }));
    press("Overwrite It");
    ASSERT_TRUE(hears("Saved 5 rows"));
}

TEST_F(TableFiles, ClosingAsksFirst)
{
    open("t.csv", "a;1;1;1\n");
    EXPECT_TRUE(confirmClose());
    putRows({{"b"}});
    answer(QMessageBox::Cancel);
    EXPECT_FALSE(confirmClose());
    answer(QMessageBox::Save);
    EXPECT_TRUE(confirmClose());
    EXPECT_EQ(folder.read("t.csv"), "a;1;1;1\nb;0;0;0\n");

    putRows({{"c"}});
    ASSERT_TRUE(waitUntil([&] { return recoveryFiles() == 1; }));
    answer(QMessageBox::Discard);
    action("close").trigger();
    EXPECT_TRUE(tables().files().isEmpty());
    restart();
    EXPECT_EQ(recoveryFiles(), 0);
}

TEST_F(TableFiles, UnsavedEditsComeBackAfterACrash)
{
    open("t.csv", "a; 1;1;1\r\n");
    putRows({{"b"}});
    ASSERT_TRUE(waitUntil([&] { return recoveryFiles() == 1; }));
    const std::string name = "recovery/" + QDir(path("recovery")).entryList({"*.unsaved"})[0].toStdString();
    const std::string atCrash = folder.read(name);
    restart();
    folder.write(name, atCrash);
    folder.write("recovery/damaged.unsaved", "?");

    tables().recover();
    ASSERT_TRUE(hears("Recovered unsaved edits in the table 't.csv'"));
    ASSERT_TRUE(hears("could not be recovered"));
    EXPECT_TRUE(tables().isModified());
    action("save").trigger();
    ASSERT_TRUE(hears("Saved 2 rows"));
    EXPECT_EQ(folder.read("t.csv"), "a; 1;1;1\r\nb;0;0;0\r\n");
    EXPECT_TRUE(waitUntil([&] { return recoveryFiles() == 0; }));
}

TEST_F(TableFiles, AShippedTableIsEditedAsACopy)
{
    ::setenv("NDTUNE_PREFIX", folder.path().c_str(), 1);
    open("share/ndtune/resources/tables/t.csv", "a;1;1;1\n");
    ::unsetenv("NDTUNE_PREFIX");
    EXPECT_FALSE(cell(0, 1).flags().testFlag(Qt::ItemIsEditable));
    EXPECT_FALSE(action("save").isEnabled());
    press("Edit a copy");
    EXPECT_TRUE(cell(0, 1).flags().testFlag(Qt::ItemIsEditable));
    EXPECT_EQ(text(), "a;1;1;1\n");
    EXPECT_EQ(tables().files().size(), 1);
}
