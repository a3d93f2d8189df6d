#include "tests/gui/window/windowfixture.h"

#include "engine/table/tablefile.h"
#include "gui/browser/kernelform.h"
#include "gui/shell/problemlist.h"
#include "gui/source/codeeditor.h"
#include "gui/source/launchpanel.h"
#include "gui/source/pictureview.h"
#include "gui/source/sourcepanel.h"
#include "gui/table/tablepanel.h"

#include <QAbstractButton>
#include <QAction>
#include <QImage>
#include <QKeySequence>
#include <QLabel>
#include <QLineEdit>
#include <QTabWidget>
#include <QTest>
#include <QTextCursor>
#include <QTreeWidget>
#include <QTreeWidgetItem>

namespace ndtune::test {
namespace {

TEST_F(Window, APhotoIsTunedAndItsSavedRowServesTheNextLaunch)
{
    QImage photo(96, 64, QImage::Format_RGB32);
    // A flat picture has no edges, and so would prove nothing.
    for (int at = 0; at < photo.width() * photo.height(); ++at)
        photo.setPixel(at % photo.width(), at / photo.width(), qRgb(at * at % 251, at % 256, 0));
    ASSERT_TRUE(photo.save(path("photo.png")));
    const std::string tableFile = m_scratch.path("table.json");
    putRows(tableFile, {{.key = "other_midgard_MP1", .lws = {1, 1, 1}}});
    const auto openWithPhoto = [&] {
        work().open("sobel3x3");
        work().open(path("photo.png"));
        settle();
        ASSERT_TRUE(
            waitUntil([&] { return selection().run() && run().info().sizes.at("width") == Value(std::int64_t{96}); }));
    };
    work().open(path("table.json"));
    ASSERT_TRUE(waitUntil([&] { return !tables().current().path().isEmpty(); }));
    openWithPhoto();
    // A search that was too noisy has no row to add.
    for (int attempt = 0; attempt == 0 || (attempt < 10 && !run().hasChoice()); ++attempt)
        tune();
    ASSERT_TRUE(run().hasChoice()) << banner();
    const std::string key = run().info().key;
    const Configuration best = run().result()->best;
    EXPECT_CONTAINS(tuneCommand(*target(), tuning().options(), devices(), "t.json").toStdString(),
                    "ndtune tune sobel3x3 --input src=");

    auto& next = find<QAbstractButton>("nextStep");
    ASSERT_TRUE(waitUntil([&] { return next.text() == "Add to table.json"; }));
    next.click();
    EXPECT_TRUE(m_window->isWindowModified());
    for (QAction* action : find<TablePanel>().fileActions()) {
        if (action->shortcut() == QKeySequence::Save)
            action->trigger();
    }
    ASSERT_TRUE(waitUntil([&] { return !m_window->isWindowModified(); }));
    EXPECT_EQ(readTable(tableFile).find(key, run().info().device.name)->lws, best.lws);

    ASSERT_TRUE(m_window->close());
    relaunch();
    ASSERT_TRUE(waitUntil([&] { return !tables().current().path().isEmpty(); }));
    openWithPhoto();
    ASSERT_TRUE(waitUntil([&] { return !target()->plans().empty(); }));
    EXPECT_TRUE(target()->plans()[0]->info().baseline == best);
    action("Run All Stages").trigger();
    settle();
    const QTreeWidgetItem* stage = find<QTreeWidget>("Stages").topLevelItem(0);
    ASSERT_TRUE(stage) << banner();
    EXPECT_EQ(stage->text(3).toStdString(), "table");
}

TEST_F(Window, StopEndsAHungKernelAndTheRunResumes)
{
    open(writeProblem("do out[i] = i; while (size == 8);"));
    setMode(Mode::Full);
    TuneOptions options = tuning().options();
    options.timeoutSeconds = 3600;
    tuning().setOptions(options);
    find<QAction>("tune").trigger();
    // No search can end before the timeout, so only Stop lets this test finish.
    ASSERT_TRUE(waitUntil([&] { return tuning().liveRun() && tuning().liveRun()->index().size() > 0; }));
    waitUntil([] { return false; }, 1);
    find<QAction>("stop").trigger();
    settle();
    ASSERT_TRUE(run().isInterrupted());
    const std::size_t kept = run().index().size();
    const QString journal = run().origin().journal;

    relaunch();
    open(journal.toStdString());
    EXPECT_EQ(run().index().size(), kept);
    options.timeoutSeconds = 4;
    tuning().setOptions(options);
    auto& next = find<QAbstractButton>("nextStep");
    ASSERT_TRUE(waitUntil([&] { return next.text() == "Resume"; }));
    next.click();
    settle();
    ASSERT_TRUE(isSearched()) << banner();
    EXPECT_EQ(target()->runs().size(), 1U);
    EXPECT_EQ(run().index().trial(run().index().run().find({.lws = {8, 1, 1}}).value()).status, Status::Timeout);
}

TEST_F(Window, ATypedSizeIsMeasuredAndAWrongOneShowsWhereItDiffers)
{
    open(writeProblem("out[i] = size == 8 && i == 5 ? 99 : i;"));
    auto& typed = find<QLineEdit>("Try a size");
    ASSERT_TRUE(waitUntil([&] { return typed.isEnabled(); }));
    QTest::keyClicks(&typed, "8");
    QTest::keyClick(&typed, Qt::Key_Return);
    settle();
    EXPECT_EQ(run().index().trial(run().index().run().find({.lws = {8, 1, 1}}).value()).status, Status::Wrong);

    action("Output").trigger();
    ASSERT_TRUE(labelComesToShow("outputStatus", "the output is wrong"));
    EXPECT_NO_THROW(find<PictureView>("out, where it differs"));
    EXPECT_TRUE(std::ranges::any_of(m_window->findChildren<QLabel*>(), [](const QLabel* label) {
        return label->text().contains("1 of 64 values differ. The first is [5]: 99, not 5.");
    }));
}

TEST_F(Window, ABuildErrorOpensItsLineAndAnEditMakesResultsStale)
{
    open(writeProblem("out[i] = mistake;"));
    EXPECT_CONTAINS(banner(), "Cannot prepare k");
    EXPECT_EQ(find<ProblemList>().topLevelItem(0)->text(0).toStdString(), "k.cl:3");
    settle();
    CodeEditor* editor = find<SourcePanel>().editor();
    ASSERT_TRUE(editor && editor->isVisible());
    EXPECT_EQ(editor->textCursor().blockNumber(), 2);

    editor->moveCursor(QTextCursor::EndOfWord, QTextCursor::KeepAnchor);
    QTest::keyClicks(editor, "i");
    tune(); // saves first
    EXPECT_CONTAINS(m_scratch.read("k.cl"), "out[i] = i;");
    ASSERT_TRUE(isSearched()) << banner();
    EXPECT_EQ(banner().find("Cannot"), std::string::npos);
    EXPECT_FALSE(target()->isStale(run()));

    writeProblem("out[i] = 2 * i;");
    EXPECT_TRUE(labelComesToShow("verdict", "Stale"));
    EXPECT_FALSE(measuring().isPossible());
}

TEST_F(Window, ABareKernelFileIsTunedFromTheFormsGuesses)
{
    m_scratch.write("scale.cl",
                    "// kernel void commented(int a) {}\n"
                    "__kernel void scale(__global const float4* in, __global float4* out, __local float* tile,\n"
                    "                    const unsigned int width, float gain) {\n"
                    "    size_t at = get_global_id(1) * width + get_global_id(0);\n"
                    "    out[at] = gain * in[at];\n}\n");
    setMode(Mode::Rapid);
    work().open(path("scale.cl"));
    settle();
    QTest::keyClick(find<KernelForm>().focusWidget(), Qt::Key_Return);
    settle();
    ASSERT_TRUE(isSearched()) << banner();
    EXPECT_EQ(run().info().rules.gws, (Size3{1024, 1024, 1}));
    EXPECT_CONTAINS(m_scratch.read("scale.toml"),
                    R"(args = ["in", "out", { local_bytes = "4 * lws_x * lws_y * lws_z" }, "width", "1.0"])");
}

TEST_F(Window, ADeadRunnerGivesABannerAndRecordedSpacesStillWork)
{
    devices().use({"broken", "false"}, {});
    settle();
    EXPECT_CONTAINS(banner(), "Find Devices Again");
    open(m_sample);
    tune();
    EXPECT_TRUE(run().hasChoice());
}

TEST_F(Window, AKernelThatBuildsWithdrawsOnlyItsOwnError)
{
    open(writeProblem("out[i] = mistake;"));
    ASSERT_NE(banner(), "");
    writeProblem("out[i] = i;");
    ASSERT_TRUE(waitUntil([&] { return !target()->plans().empty(); }));
    EXPECT_EQ(banner(), "");

    work().open(path("absent.toml"));
    settle();
    target()->dropPlans();
    ASSERT_TRUE(waitUntil([&] { return !target()->plans().empty(); }));
    open(m_sample);
    EXPECT_CONTAINS(banner(), "absent.toml");
    EXPECT_CONTAINS(models().messages.diagnosis().toStdString(), "absent.toml");
}

} // namespace
} // namespace ndtune::test
