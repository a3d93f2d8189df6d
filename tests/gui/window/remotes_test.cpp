#include "tests/gui/window/windowfixture.h"

#include "engine/base/shellwords.h"
#include "engine/qt/qtext.h"
#include "tests/remote/processes.h"

#include <QComboBox>
#include <QDialogButtonBox>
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
    ASSERT_TRUE(bench().device()) << banner();
    EXPECT_EQ(shownDevice(), "board: " + bench().device()->name);
    relaunch();
    EXPECT_EQ(shownDevice(), "board: " + bench().device()->name);
    EXPECT_EQ(runnerPids(m_scratch).size(), 2U);

    open(writeProblem("out[i] = i;"));
    tune();
    const RunPointer onBoard = bench().run();
    ASSERT_TRUE(onBoard->hasChoice()) << banner();
    EXPECT_CONTAINS(onBoard->title.toStdString(), "board");
    EXPECT_CONTAINS(bench().command({}).toStdString(), "--runner ");

    editRemotes([](QDialog&, QTableWidget& table) { table.item(0, 0)->setText("rock5"); });
    settle();
    EXPECT_EQ(shownDevice(), "rock5: " + bench().device()->name);
    EXPECT_EQ(bench().run(), onBoard);
    EXPECT_EQ(QSettings().value("remote").toString().toStdString(), "rock5");

    editRemotes([](QDialog& dialog, QTableWidget& table) {
        table.setCurrentCell(0, 0);
        dialog.findChild<QPushButton*>("removeRemote")->click();
    });
    ASSERT_TRUE(waitUntil([&] { return bench().run() && bench().device(); }));
    EXPECT_TRUE(savedRemotes().empty());
    EXPECT_EQ(shownDevice(), bench().device()->name);
    for (const int pid : runnerPids(m_scratch))
        EXPECT_TRUE(waitUntil([&] { return !isRunning(pid); }));
    // The device has the same name here, and still the board's result is not this machine's.
    EXPECT_EQ(run().state, RunRecord::State::Planned);
    bench().showRun(onBoard);
    EXPECT_CONTAINS(bench().whyNotMeasurable().toStdString(), "made on rock5");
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
    EXPECT_EQ(savedRemote("board").command.toStdString(), "sh -c 'exit 1,2'");
}

TEST_F(WindowRemotes, OneThatIsDownSaysWhyAndLeavesNoMarkOnTheKernels)
{
    m_scratch.write("down", "");
    add("board", board());
    open(writeProblem("out[i] = i;"));
    const EntryPointer entry = bench().entry();
    EXPECT_CONTAINS(banner(), "Remote Devices");
    EXPECT_CONTAINS(banner(), "no route to board");
    EXPECT_EQ(shownDevice(), "board (no device)");
    EXPECT_FALSE(entry->failure.isEmpty());

    bench().show(nullptr);
    choose("This machine");
    EXPECT_EQ(banner(), "");
    bench().show(entry);
    EXPECT_TRUE(waitUntil([&] { return bench().run() != nullptr; }));
}

TEST_F(WindowRemotes, OneThatComesUpLaterIsFoundAgain)
{
    m_scratch.write("down", "");
    add("board", board());
    settle();
    QFile::remove(path("down"));
    action("Find Devices Again").trigger();
    settle();
    ASSERT_TRUE(bench().device());
    EXPECT_EQ(shownDevice(), "board: " + bench().device()->name);
    EXPECT_EQ(banner(), "");
}

TEST_F(WindowRemotes, OneThatNeverAnswersHoldsUpNeitherARecordedSpaceNorAnotherDevice)
{
    add("silent", "sleep 100000");
    EXPECT_EQ(shownDevice(), "silent (connecting…)");
    find<QAbstractButton>("map").click();
    ASSERT_TRUE(labelComesToShow("verdict", "faster"));
    EXPECT_TRUE(bench().isFindingDevices());
    choose("This machine");
    settle();
    EXPECT_TRUE(bench().device());
}

TEST_F(WindowRemotes, AKernelLeftAndChosenAgainWhileTheDeviceIsBusyIsStillPlanned)
{
    add("slow", toQt(joinShellWords({"sh", "-c", R"(until [ -e "$0" ]; do sleep 0.1; done; exec "$1")",
                                     m_scratch.path("up"), installedPath("bin/ndtune-runner")})));
    bench().open(toQt(writeProblem("out[i] = i;")));
    ASSERT_TRUE(waitUntil([&] { return bench().entry() && bench().entry()->planJob; }));
    const EntryPointer entry = bench().entry();
    const JobId abandoned = entry->planJob;
    bench().show(nullptr);
    bench().show(entry);
    ASSERT_TRUE(waitUntil([&] { return entry->planJob > abandoned; }));
    m_scratch.write("up", "");
    EXPECT_TRUE(waitUntil([&] { return bench().run() != nullptr; }));
}

TEST_F(WindowRemotes, ALinkLostInASearchKeepsItsTrialsAndResumes)
{
    add("board", board());
    open(writeProblem("do out[i] = i; while (size == 8);"));
    TuneOptions options;
    options.mode = Mode::Full;
    options.timeoutSeconds = 3600; // so the search cannot end before the link does
    bench().setOptions(options);
    find<QAction>("tune").trigger();
    ASSERT_TRUE(waitUntil([&] { return bench().liveRun() && bench().liveRun()->index.size() > 0; }));
    m_scratch.write("down", "");
    ::kill(runnerPids(m_scratch).back(), SIGKILL);
    settle();
    EXPECT_CONTAINS(banner(), "Resume continues it");
    ASSERT_TRUE(run().isInterrupted());
    for (const Trial& trial : run().index.run().trials())
        EXPECT_EQ(trial.status, Status::Ok);

    QFile::remove(path("down"));
    options.timeoutSeconds = 4;
    bench().setOptions(options);
    action("Resume").trigger();
    settle();
    EXPECT_TRUE(run().hasChoice());
    EXPECT_EQ(bench().entry()->runs.size(), 1U);
    EXPECT_EQ(banner(), "");
}

TEST_F(WindowRemotes, NoOpenedFileNamesARunner)
{
    add("board", board());
    const std::string problem = writeProblem("out[i] = i;");
    open(problem);
    tune();
    bench().saveRuns(path("run.jsonl"));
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
        bench().open(toQt(file));
        settle();
        tune();
    }
    EXPECT_EQ(bench().entry()->kind, Entry::Kind::Journal);
    EXPECT_TRUE(run().hasChoice()) << banner();
    EXPECT_FALSE(QFile::exists(path("ran")));
    EXPECT_EQ(runnerPids(m_scratch).size(), runners);
    EXPECT_TRUE(bench().engine().device().runner.empty());
}

} // namespace

} // namespace ndtune::test
