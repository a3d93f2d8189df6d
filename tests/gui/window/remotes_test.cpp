#include "tests/gui/window/windowfixture.h"

#include "engine/base/shellwords.h"
#include "engine/qt/qtext.h"
#include "tests/remote/processes.h"

#include <QAbstractButton>
#include <QAction>
#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFile>
#include <QLabel>
#include <QPushButton>
#include <QTableWidget>

#include <csignal>

namespace ndtune::test {
namespace {

class WindowRemotes : public Window {
protected:
    /// It notes each runner's process, and fails while the scratch folder has a file "down".
    QString board() const
    {
        std::vector<std::string> words{"sh", "-c",
                                       R"(if [ -e "$0" ]; then echo no route to board >&2; exit 255; fi; exec "$@")",
                                       m_scratch.path("down")};
        std::ranges::copy(notedRunner(m_scratch), std::back_inserter(words));
        return toQt(joinShellWords(words));
    }

    static void pressOk(QDialog& dialog)
    {
        dialog.findChild<QDialogButtonBox*>()->button(QDialogButtonBox::Ok)->click();
    }
    void editRemotes(const std::function<void(QDialog&, QTableWidget&)>& edit)
    {
        answering([this] { action("Remote Devices…").trigger(); }, {[&](QDialog& dialog) {
                      edit(dialog, *dialog.findChild<QTableWidget*>());
                      pressOk(dialog);
                  }});
    }
    void add(const QString& name, const QString& command)
    {
        editRemotes([&](QDialog& dialog, QTableWidget& table) {
            dialog.findChild<QPushButton*>("addRemote")->click();
            table.setCurrentItem(nullptr);
            table.item(table.rowCount() - 1, 0)->setText(name);
            table.item(table.rowCount() - 1, 1)->setText(command);
        });
    }
    void choose(const QString& start)
    {
        auto& box = find<QComboBox>("Device");
        const int place = box.findText(start, Qt::MatchStartsWith);
        ASSERT_GE(place, 0);
        box.setCurrentIndex(place);
        emit box.activated(place);
    }
    std::string shownDevice() { return find<QComboBox>("Device").currentText().toStdString(); }
};

TEST_F(WindowRemotes, OneIsAddedTunedOnKeptRenamedAndRemoved)
{
    add("board", board());
    settle();
    ASSERT_TRUE(devices().chosen()) << banner();
    EXPECT_EQ(shownDevice(), "board: " + devices().chosen()->name);
    relaunch();
    EXPECT_EQ(shownDevice(), "board: " + devices().chosen()->name);
    EXPECT_EQ(runnerPids(m_scratch).size(), 2U);

    open(writeProblem("out[i] = i;"));
    tune();
    const RunPointer onBoard = selection().run();
    ASSERT_TRUE(isSearched()) << banner();
    EXPECT_CONTAINS(onBoard->title().toStdString(), "board");
    EXPECT_CONTAINS(tuneCommand(*target(), tuning().options(), devices(), {}).toStdString(), "--runner ");

    editRemotes([](QDialog&, QTableWidget& table) { table.item(0, 0)->setText("rock5"); });
    settle();
    EXPECT_EQ(shownDevice(), "rock5: " + devices().chosen()->name);
    EXPECT_EQ(selection().run(), onBoard);
    EXPECT_EQ(models().settings.value("remote").toString().toStdString(), "rock5");

    editRemotes([](QDialog& dialog, QTableWidget& table) {
        table.setCurrentCell(0, 0);
        dialog.findChild<QPushButton*>("removeRemote")->click();
    });
    ASSERT_TRUE(waitUntil([&] { return selection().run() && devices().chosen(); }));
    EXPECT_TRUE(devices().remotes().empty());
    EXPECT_EQ(shownDevice(), devices().chosen()->name);
    for (const int pid : runnerPids(m_scratch))
        EXPECT_TRUE(waitUntil([&] { return !isRunning(pid); }));
    // The device has the same name here, and still the board's result is not this machine's.
    EXPECT_EQ(run().state(), RunDocument::State::Planned);
    selection().showRun(onBoard);
    EXPECT_CONTAINS(measuring().obstacle().toStdString(), "made on rock5");
}

TEST_F(WindowRemotes, TheDialogRefusesWhatCannotBeACommand)
{
    add("board", board());
    editRemotes([&](QDialog& dialog, QTableWidget& table) {
        for (const auto& [command, cause] : {std::pair("ssh 'board", "quot"), {" ", "it is empty"}}) {
            table.item(0, 1)->setText(command);
            pressOk(dialog);
            EXPECT_TRUE(dialog.isVisible());
            EXPECT_TRUE(std::ranges::any_of(dialog.findChildren<QLabel*>(), [cause](const QLabel* label) {
                return label->text().contains(cause);
            })) << cause;
        }
        table.item(0, 1)->setText("sh -c 'exit 1,2'");
    });
    EXPECT_EQ(devices().remoteNamed("board").command.toStdString(), "sh -c 'exit 1,2'");
}

TEST_F(WindowRemotes, OneThatIsDownSaysWhyAndLeavesNoMarkOnTheKernels)
{
    m_scratch.write("down", "");
    add("board", board());
    open(writeProblem("out[i] = i;"));
    const TargetPointer entry = target();
    EXPECT_CONTAINS(banner(), "Remote Devices");
    EXPECT_CONTAINS(banner(), "no route to board");
    EXPECT_EQ(shownDevice(), "board (no device)");
    EXPECT_FALSE(entry->failure().isEmpty());

    selection().show(nullptr);
    choose("This machine");
    EXPECT_EQ(banner(), "");
    selection().show(entry);
    EXPECT_TRUE(waitUntil([&] { return selection().run() != nullptr; }));
}

TEST_F(WindowRemotes, OneThatComesUpLaterIsFoundAgain)
{
    m_scratch.write("down", "");
    add("board", board());
    settle();
    QFile::remove(path("down"));
    action("Find Devices Again").trigger();
    settle();
    ASSERT_TRUE(devices().chosen());
    EXPECT_EQ(shownDevice(), "board: " + devices().chosen()->name);
    EXPECT_EQ(banner(), "");
}

TEST_F(WindowRemotes, OneThatNeverAnswersHoldsUpNeitherARecordedSpaceNorAnotherDevice)
{
    add("silent", "sleep 100000");
    EXPECT_EQ(shownDevice(), "silent (connecting…)");
    find<QAbstractButton>("map").click();
    ASSERT_TRUE(labelComesToShow("verdict", "faster"));
    EXPECT_TRUE(devices().isSearching());
    choose("This machine");
    settle();
    EXPECT_TRUE(devices().chosen());
}

TEST_F(WindowRemotes, AKernelLeftAndChosenAgainWhileTheDeviceIsBusyIsStillPlanned)
{
    add("slow", toQt(joinShellWords({"sh", "-c", R"(until [ -e "$0" ]; do sleep 0.1; done; exec "$1")",
                                     m_scratch.path("up"), installedPath("bin/ndtune-runner")})));
    work().open(toQt(writeProblem("out[i] = i;")));
    ASSERT_TRUE(waitUntil([&] { return target() && models().planner.isPlanning(); }));
    const TargetPointer entry = target();

    selection().show(nullptr);
    selection().show(entry);
    ASSERT_FALSE(models().planner.isPlanning());
    ASSERT_TRUE(waitUntil([&] { return models().planner.isPlanning(); }));
    m_scratch.write("up", "");
    EXPECT_TRUE(waitUntil([&] { return selection().run() != nullptr; }));
}

TEST_F(WindowRemotes, ALinkLostInASearchKeepsItsTrialsAndResumes)
{
    add("board", board());
    open(writeProblem("do out[i] = i; while (size == 8);"));
    TuneOptions options;
    options.mode = Mode::Full;
    options.timeoutSeconds = 3600; // so the search cannot end before the link does
    tuning().setOptions(options);
    find<QAction>("tune").trigger();
    ASSERT_TRUE(waitUntil([&] { return tuning().liveRun() && tuning().liveRun()->index().size() > 0; }));
    m_scratch.write("down", "");
    ::kill(runnerPids(m_scratch).back(), SIGKILL);
    settle();
    EXPECT_CONTAINS(banner(), "Resume continues it");
    ASSERT_TRUE(run().isInterrupted());
    for (const Trial& trial : run().index().run().trials())
        EXPECT_EQ(trial.status, Status::Ok);

    QFile::remove(path("down"));
    options.timeoutSeconds = 4;
    tuning().setOptions(options);
    action("Resume").trigger();
    settle();
    EXPECT_TRUE(isSearched());
    EXPECT_EQ(target()->runs().size(), 1U);
    EXPECT_EQ(banner(), "");
}

TEST_F(WindowRemotes, NoOpenedFileNamesARunner)
{
    add("board", board());
    const std::string problem = writeProblem("out[i] = i;");
    open(problem);
    tune();
    models().exports.saveRuns(path("run.jsonl"), selection().shownRuns());
    settle();
    EXPECT_LACKS(m_scratch.read("run.jsonl"), m_scratch.path("pids"));
    choose("This machine");
    settle();

    const std::string command = "touch " + m_scratch.path("ran");
    std::string journal = m_scratch.read("run.jsonl");
    journal.insert(journal.find("\n{") + 2, R"("runner":")" + command + "\",");
    const std::size_t runners = runnerPids(m_scratch).size();
    for (const std::string& file :
         {m_scratch.write("k2.toml", "runner = '" + command + "'\n" + m_scratch.read("k.toml")),
          m_scratch.write("ndtune-gui.conf",
                          "[General]\nremote=x\n[remotes]\n1\\name=x\n1\\command=" + command + "\nsize=1\n"),
          m_scratch.write("edited.jsonl", journal)}) {
        work().open(toQt(file));
        settle();
        tune();
    }
    EXPECT_EQ(target()->kind(), TargetDocument::Kind::Journal);
    EXPECT_TRUE(isSearched()) << banner();
    EXPECT_FALSE(QFile::exists(path("ran")));
    EXPECT_EQ(runnerPids(m_scratch).size(), runners);
    EXPECT_TRUE(models().jobs.device().runner.empty());
}

} // namespace

} // namespace ndtune::test
