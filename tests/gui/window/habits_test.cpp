#include "tests/gui/window/windowfixture.h"

#include "engine/qt/qtext.h"
#include "engine/search/journal.h"
#include "gui/source/codeeditor.h"
#include "gui/source/sourcepanel.h"
#include "gui/table/tablepanel.h"

#include <QAbstractButton>
#include <QApplication>
#include <QDialog>
#include <QDragEnterEvent>
#include <QDropEvent>
#include <QFile>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QMenu>
#include <QMessageBox>
#include <QMimeData>
#include <QTabWidget>
#include <QTest>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTextLayout>
#include <QUrl>

namespace ndtune::test {
namespace {

std::function<void(QDialog&)> pressing(QMessageBox::StandardButton button, const std::string& about)
{
    return [=](QDialog& dialog) {
        auto& box = dynamic_cast<QMessageBox&>(dialog);
        EXPECT_CONTAINS(box.text().toStdString(), about);
        box.button(button)->click();
    };
}

std::function<void(QDialog&)> naming(const QString& path)
{
    return [=](QDialog& dialog) {
        dynamic_cast<QFileDialog&>(dialog).findChild<QLineEdit*>("fileNameEdit")->setText(path);
        dialog.accept();
    };
}

class WindowHabits : public Window {
protected:
    CodeEditor& showSource()
    {
        open(writeProblem("out[i] = i;"));
        action("Source").trigger();
        EXPECT_TRUE(
            waitUntil([&] { return find<SourcePanel>().editor() && !find<SourcePanel>().editor()->isReadOnly(); }));
        return *find<SourcePanel>().editor();
    }
    void quit(const std::vector<std::function<void(QDialog&)>>& answers)
    {
        answering([this] { m_window->close(); }, answers);
    }
};

TEST_F(WindowHabits, AFileDroppedOnTheEditorOpensAndIsNeverMoved)
{
    CodeEditor& editor = showSource();
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(toQt(m_sample))});
    const Qt::DropActions offered = Qt::CopyAction | Qt::MoveAction;
    QDragEnterEvent enter({20, 20}, offered, &data, Qt::LeftButton, Qt::ShiftModifier);
    QApplication::sendEvent(editor.viewport(), &enter);
    ASSERT_TRUE(enter.isAccepted());
    QDropEvent drop({20, 20}, offered, &data, Qt::LeftButton, Qt::ShiftModifier);
    QApplication::sendEvent(editor.viewport(), &drop);
    EXPECT_EQ(drop.dropAction(), Qt::CopyAction);
    settle();
    EXPECT_TRUE(target()->isRecorded());
    EXPECT_FALSE(editor.document()->isModified());
}

TEST_F(WindowHabits, QuittingAsksAboutEachKindOfUnsavedWorkAndSavesIt)
{
    CodeEditor& editor = showSource();
    measuring().measure({{.lws = {2, 1, 1}}});
    settle();
    editor.insertPlainText("// mine\n");
    tables().current().putRows({{.key = "a_midgard_MP1", .lws = {1, 1, 1}}}, "Add");

    quit({pressing(QMessageBox::Cancel, "k.cl")});
    quit({pressing(QMessageBox::Discard, "k.cl"), pressing(QMessageBox::Cancel, "untitled")});
    EXPECT_TRUE(m_window->isVisible());

    quit({pressing(QMessageBox::Save, "k.cl"), pressing(QMessageBox::Save, "untitled"), naming(path("table.json"))});
    ASSERT_TRUE(waitUntil([&] { return !m_window->isVisible(); }));
    EXPECT_TRUE(m_scratch.read("k.cl").starts_with("// mine\n"));
    EXPECT_EQ(readJournal(run().origin().copy.toStdString()).runs.at(0).run.trials().size(), 2U);
    EXPECT_CONTAINS(m_scratch.read("table.json"), "a_midgard_MP1");
}

TEST_F(WindowHabits, ReplayingARecordedCellWritesNoCopy)
{
    open(m_sample);
    measuring().measure({{.lws = {4, 4, 1}}});
    settle();
    EXPECT_GT(run().index().size(), 0U);
    EXPECT_TRUE(run().origin().copy.isEmpty());
}

TEST_F(WindowHabits, EveryTuneButtonTakesWhatWasTypedAndNotYetEntered)
{
    CodeEditor& editor = showSource();
    QTest::keyClicks(&editor, "// mine");
    QTest::keyClick(&editor, Qt::Key_Return, Qt::ShiftModifier);
    auto& next = find<QAbstractButton>("nextStep");
    ASSERT_TRUE(waitUntil([&] { return next.text() == "Tune"; }));
    next.click();
    settle();
    EXPECT_TRUE(m_scratch.read("k.cl").starts_with("// mine\nkernel"));
    ASSERT_TRUE(isSearched()) << banner();
    EXPECT_FALSE(target()->isStale(run()));

    open(m_scratch.write("sized.toml", "[sizes]\nn = 64\n[buffers.out]\ntype = 'int'\ncount = 'n'\n[[stages]]\nsource "
                                       "= 'k.cl'\nkernel = 'k'\nglobal = ['n']\nargs = ['out']\n"));
    auto& size = find<QLineEdit>("n");
    size.selectAll();
    QTest::keyClicks(&size, "16");
    tune();
    EXPECT_EQ(run().info().rules.gws, (Size3{16, 1, 1}));
}

TEST_F(WindowHabits, ASourceThatChangedOnBothSidesIsOverwrittenOnlyOnRequest)
{
    CodeEditor& editor = showSource();
    const auto saveAfterTheirEdit = [&](const std::string& body, QMessageBox::StandardButton answer) {
        editor.insertPlainText("/* mine */");
        writeProblem(body);
        answering([&] { find<SourcePanel>().saveAll(); }, {pressing(answer, "another program")});
        settle();
    };
    saveAfterTheirEdit("out[i] = 2;", QMessageBox::Discard);
    EXPECT_EQ(editor.toPlainText().toStdString(), m_scratch.read("k.cl"));
    EXPECT_LACKS(m_scratch.read("k.cl"), "mine");
    saveAfterTheirEdit("out[i] = 3;", QMessageBox::Save);
    EXPECT_CONTAINS(m_scratch.read("k.cl"), "mine");
    EXPECT_CONTAINS(m_scratch.read("k.cl"), "out[i] = 2;");
}

TEST_F(WindowHabits, FindCountsItsMatchesAndWrapsBothWays)
{
    CodeEditor& editor = showSource();
    action("Find…").trigger();
    auto& text = find<QLineEdit>("Find in the source");
    const auto count = [&] { return find<QLabel>("findCount").text().toStdString(); };
    QTest::keyClicks(&text, "OUT");
    EXPECT_EQ(count(), "1 of 2");
    EXPECT_EQ(editor.textCursor().selectedText().toStdString(), "out");
    QTest::keyClick(&text, Qt::Key_Return);
    EXPECT_EQ(editor.textCursor().blockNumber(), 2);
    QTest::keyClick(&text, Qt::Key_Return);
    EXPECT_EQ(count(), "1 of 2");
    QTest::keyClick(&text, Qt::Key_Return, Qt::ShiftModifier);
    EXPECT_EQ(count(), "2 of 2");
    QTest::keyClicks(&text, "x");
    EXPECT_EQ(count(), "Not found");
    QTest::keyClick(&text, Qt::Key_Escape);
    EXPECT_FALSE(text.isVisible());
}

TEST_F(WindowHabits, TheEditMenuActsOnTheEditorThatHasTheKeyboard)
{
    CodeEditor& editor = showSource();
    m_window->activateWindow();
    tables().current().putRows({{.key = "a_midgard_MP1", .lws = {1, 1, 1}}}, "Add");
    editor.setFocus();
    ASSERT_TRUE(waitUntil([&] { return editor.hasFocus(); }));
    editor.insertPlainText("x");
    const QMenu* menu = action("Edit").menu();
    menu->actions().first()->trigger();
    EXPECT_FALSE(editor.document()->isModified());
    EXPECT_EQ(tables().table()->size(), 1U);
    action("Tables").trigger();
    menu->actions().first()->trigger();
    EXPECT_EQ(tables().table()->size(), 0U);
}

TEST_F(WindowHabits, EveryLinkAndPictureOfTheManualLeadsSomewhere)
{
    action("Manual").trigger();
    settle();
    auto& pages = find<QListWidget>("Pages");
    auto& browser = find<QTextBrowser>("Page");
    QList<QUrl> links;
    for (int place = 0; place < pages.count(); ++place) {
        pages.setCurrentRow(place);
        for (QTextBlock block = browser.document()->begin(); block.isValid(); block = block.next()) {
            for (const QTextLayout::FormatRange& range : block.textFormats()) {
                const QString target =
                    range.format.isImageFormat() ? range.format.toImageFormat().name() : range.format.anchorHref();
                if (const QUrl url = browser.source().resolved(target); !target.isEmpty() && url.isLocalFile())
                    links << url;
            }
        }
    }
    ASSERT_GT(links.size(), pages.count());
    for (const QUrl& link : links) {
        EXPECT_TRUE(QFile::exists(link.toLocalFile())) << link.toString().toStdString();
        if (!link.hasFragment())
            continue;
        browser.setSource(link);
        EXPECT_GT(browser.textCursor().blockFormat().headingLevel(), 1) << link.toString().toStdString();
    }
}

} // namespace

} // namespace ndtune::test
