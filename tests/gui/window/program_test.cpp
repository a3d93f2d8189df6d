#include "tests/gui/window/windowfixture.h"

#include "engine/base/installation.h"
#include "engine/base/shellwords.h"
#include "engine/capture/capture.h"
#include "engine/qt/qtext.h"
#include "engine/table/key.h"
#include "engine/table/tablefile.h"
#include "gui/table/tablepanel.h"

#include <QAbstractButton>
#include <QAction>
#include <QButtonGroup>
#include <QCheckBox>
#include <QLineEdit>
#include <QTableView>

namespace ndtune::test {
namespace {

TEST_F(Window, AProgramsNewLaunchesAreTunedIntoATableThatDidNotExist)
{
    TuneOptions options = tuning().options();
    options.budget.maxLaunches = 6;
    tuning().setOptions(options);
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
