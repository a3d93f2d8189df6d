#include "tests/gui/window/windowfixture.h"

#include "engine/base/installation.h"
#include "engine/base/shellwords.h"
#include "engine/capture/capture.h"
#include "engine/qt/qtext.h"
#include "engine/report/html.h"
#include "engine/table/tablefile.h"
#include "gui/program/kernellist.h"

#include <QAbstractButton>
#include <QAction>
#include <QButtonGroup>
#include <QCheckBox>
#include <QLabel>
#include <QLineEdit>

namespace ndtune::test {
namespace {

TEST_F(Window, OneButtonOptimizesAProgramAndARestartRemembersIt)
{
    action("Program").trigger();
    EXPECT_FALSE(find<QAction>("report").isEnabled());
    find<QLineEdit>("command").setText(toQt(joinShellWords({installedPath("tests/bin/capture_scenes"), "plain"})));
    find<QLineEdit>("directory").setText(path("."));
    find<QAbstractButton>("optimize").click();
    EXPECT_EQ(find<QAbstractButton>("optimize").text(), "Stop");
    settle();
    const OptimizeReport report = models().program.report().value();
    ASSERT_FALSE(report.kernels.empty());
    EXPECT_GT(report.searches, 0U);
    EXPECT_EQ(find<ProgramKernelList>().topLevelItem(0)->text(ProgramKernelList::Name), toQt(report.kernels[0].name));
    const QString verdict = find<QLabel>("programVerdict").text();
    action("Dark").trigger();
    settle();
    EXPECT_LT(find<ProgramKernelList>().palette().color(QPalette::Base).lightness(), 100);
    action("System").trigger();

    bool saved = false;
    models().program.saveReport(path("report.html"), [&](const QString&) { saved = true; });
    ASSERT_TRUE(waitUntil([&] { return saved; })) << banner();
    EXPECT_CONTAINS(m_scratch.read("report.html"), Html(verdict.toStdString()).source());
    EXPECT_CONTAINS(m_scratch.read("report.html"), "<section");

    relaunch();
    ASSERT_TRUE(labelComesToShow("programVerdict", verdict));
    emit find<ProgramKernelList>().itemClicked(find<ProgramKernelList>().topLevelItem(0), 0);
    ASSERT_TRUE(waitUntil([&] { return models().selection.target() && models().selection.target()->summary(); }));
    EXPECT_EQ(m_window->workspace(), Workspace::Kernel);
    EXPECT_EQ(models().selection.target()->summary()->stages.at(0).kernel, report.kernels[0].name);
    ASSERT_FALSE(target()->runs().empty()) << "it comes with the search that was made of it";
    const std::size_t trials = run().index().size();
    settle();
    relaunch();
    EXPECT_EQ(run().index().size(), trials);
    EXPECT_EQ(QFileInfo(target()->origin().capture).fileName(), "capture_scenes");
}

TEST_F(Window, AProgramThatCannotStartOrThatFailsIsSaidSo)
{
    action("Program").trigger();
    find<QLineEdit>("directory").setText(path("."));
    const auto verdictOf = [&](const QString& command) {
        find<QLineEdit>("command").setText(command);
        tune();
        return find<QLabel>("programVerdict").text().toStdString();
    };
    EXPECT_CONTAINS(verdictOf(""), "Type the command");
    EXPECT_CONTAINS(verdictOf("'./<b>absent'"), "<b>absent");
    EXPECT_CONTAINS(verdictOf("sh -c 'exit 3'"), "status 3");
}

TEST_F(Window, AProgramsNewLaunchesAreTunedIntoATableThatDidNotExist)
{
    setMode(Mode::Rapid);
    action("Program").trigger();
    find<QButtonGroup>().button(1)->click();
    find<QLineEdit>("command").setText(toQt(joinShellWords({installedPath("tests/bin/capture_scenes"), "plain"})));
    find<QLineEdit>("directory").setText(path("."));
    find<QLineEdit>("table").setText("new.json");
    find<QCheckBox>("tuneNew").setChecked(true);
    find<QLineEdit>("folder").setText("first");
    find<QAbstractButton>("start").click();
    settle();
    const std::size_t launches = readCapture(path("first").toStdString()).problemPaths().size();
    ASSERT_GT(launches, 1U) << banner();
    // A search that was too noisy saves no row, so its launch is new again in the next run.
    for (int again = 0; again < 10 && readTableOrNew(m_scratch.path("new.json")).size() < launches; ++again) {
        find<QLineEdit>("folder").setText("again" + QString::number(again));
        find<QAbstractButton>("start").click();
        settle();
    }
    EXPECT_EQ(readTable(m_scratch.path("new.json")).size(), launches);
    EXPECT_TRUE(waitUntil([&] { return tables().table()->size() == launches; }));

    const std::string saved = m_scratch.read("new.json");
    find<QLineEdit>("folder").setText("second");
    find<QAbstractButton>("start").click();
    settle();
    EXPECT_EQ(m_scratch.read("new.json"), saved) << "every launch has its row now";
}

} // namespace

} // namespace ndtune::test
