#include "engine/base/format.h"
#include "engine/qt/noslots.h"
#include "engine/session/rewritestage.h"
#include "gui/explain/axisbars.h"
#include "gui/explain/figuretable.h"
#include "gui/explain/warpview.h"
#include "gui/source/codeeditor.h"
#include "gui/source/sourcepanel.h"
#include "gui/space/heatmap.h"
#include "gui/space/spacepanel.h"
#include "gui/widgets/diffview.h"
#include "tests/gui/window/windowfixture.h"

#include <QAbstractButton>
#include <QAction>
#include <QDialog>
#include <QFileDialog>
#include <QImage>
#include <QLabel>
#include <QLineEdit>
#include <QSize>
#include <QTableWidget>
#include <QTest>
#include <QTreeWidget>

namespace ndtune::test {

namespace {

class WindowWhy : public Window {
protected:
    /// The start page's first sample, small.
    void openStencil()
    {
        models().explanations.setEnabled(true);
        open(sourcePath("resources/samples/stencil.toml"));
        target()->changeSetting("height", "64");
        ASSERT_TRUE(waitUntil([&] {
            return !target()->isLoading() && !target()->plans().empty() && m_window->findChild<QLabel*>("finding") &&
                   models().explanations.of(run().index().baseline());
        }));
    }

    QAbstractButton* button(const QString& start)
    {
        for (QAbstractButton* each : m_window->findChildren<QAbstractButton*>()) {
            if (each->isVisible() && each->text().startsWith(start))
                return each;
        }
        return nullptr;
    }

    SpacePanel& space()
    {
        find<SpacePanel>().refresh();
        return find<SpacePanel>();
    }
};

TEST_F(WindowWhy, AFindingIsMarkedInTheSourceAndAFigureBecomesASecondMap)
{
    openStencil();
    ASSERT_TRUE(waitUntil([&] { return button("Line "); }));
    const int line = button("Line ")->text().mid(5).toInt();
    EXPECT_TRUE(line == 9 || line == 10) << line;
    EXPECT_TRUE(find<WarpView>().isVisible());
    button("Line ")->click();
    ASSERT_TRUE(waitUntil(
        [&] { return find<SourcePanel>().editor() && find<SourcePanel>().editor()->notes().contains(line); }));
    EXPECT_TRUE(find<SourcePanel>().isVisible());

    auto& figures = find<FigureTable>();
    emit figures.cellClicked(figures.findItems("Bytes used", Qt::MatchExactly).at(0)->row(), 0);
    ASSERT_TRUE(waitUntil([&] { return space().maps().count() == 2; }));
    const ColourScale& scale = space().maps().map(1).image().scale;
    EXPECT_EQ(scale.label.toStdString(), "Bytes used, %");
    EXPECT_GT(scale.high, 2 * scale.low) << "groups along y use more of what they fetch";
}

TEST_F(WindowWhy, AFindingsRewriteIsTriedAndShowsItsDiff)
{
    setMode(Mode::Rapid);
    openStencil();
    ASSERT_TRUE(waitUntil([&] { return button("Swap axes: try"); }));
    button("Swap axes: try")->click();
    ASSERT_TRUE(labelComesToShow("changes", "Rewritten with reorder")) << banner();
    EXPECT_TRUE(find<DiffView>().isVisible());
    EXPECT_CONTAINS(find<DiffView>().toPlainText().toStdString(), "-    const int y = get_global_id(0);");
    EXPECT_EQ(std::ranges::count(run().index().axes(), "rewrite", &Axis::name), 0)
        << "rewritten kernels stay off the original's map";

    const RunIndex& index = run().index();
    const auto rewritten = std::ranges::find_if(
        index.run().trials(), [](const Trial& trial) { return !recipeOf(trial.configuration).empty(); });
    selection().select(rewritten->configuration);
    HeatMap& own = space().maps().map(space().maps().count() - 1);
    EXPECT_EQ(std::ranges::count_if(own.image().values, [](float value) { return value > 0; }),
              std::ssize(index.run().trials()) - static_cast<std::ptrdiff_t>(index.plainTrials()));
    selection().select(index.baseline());
    emit own.picked({0, 0});
    EXPECT_CONTAINS(recipeOf(*selection().configuration()), "reorder");
}

TEST(WarpView, CountsTheSectorsAndBytesThatLanesTouch)
{
    const WarpView::Sectors sectors = WarpView::sectorsOf({.bytes = 4, .warpOffsets = {0, 4, 30, 4096, -4}}, 32);
    std::map<std::int64_t, std::ptrdiff_t> used;
    for (const auto& [number, bytes] : sectors)
        used[number] = std::ranges::count(bytes, true);
    EXPECT_EQ(used, (std::map<std::int64_t, std::ptrdiff_t>{{-1, 4}, {0, 10}, {1, 2}, {128, 4}}));
}

TEST_F(WindowWhy, UntriedCellsArePredictedAndOneClickMeasuresThemAll)
{
    open(m_sample);
    changeOptions([](TuneOptions& options) { options.budget.maxConfigs = 30; });
    tune();
    const auto has = [&](Glyph glyph) {
        return (space().map().image().glyphsInUse >> static_cast<int>(glyph) & 1) != 0;
    };
    ASSERT_TRUE(waitUntil([&] { return has(Glyph::Predicted); }));
    EXPECT_CONTAINS(space().map().describe(space().grid().untriedCells().at(0)).toStdString(), "predicted");
    find<QAction>("measureAll").trigger();
    settle();
    EXPECT_FALSE(has(Glyph::Predicted) || has(Glyph::Untried));
}

TEST_F(WindowWhy, SlicesAndRunsStandSideBySideOnOneScale)
{
    open(sourcePath("resources/samples/direct_conv3_56x56x64.csv"));
    const MapGroup& maps = space().maps();
    ASSERT_GT(maps.count(), 1U);
    for (std::size_t place = 1; place < maps.count(); ++place) {
        EXPECT_TRUE(maps.map(place).image().scale == maps.map().image().scale);
        EXPECT_EQ(maps.map(place).image().unitMs, maps.map().image().unitMs);
        EXPECT_FALSE(maps.map(place).image().colours == maps.map().image().colours);
    }
    tune();
    space().setSideBySide({SideBySide::Kind::Runs, {}});
    EXPECT_EQ(maps.count(), 2U);
    space().setSideBySide({});
    settle();
    EXPECT_TRUE(space().map().showsNumbers());
    space().exportTo(path("map.png"));
    settle();
    const QImage picture(path("map.png"));
    EXPECT_CONTAINS(picture.text("Title").toStdString(), "direct_conv3_56x56x64, 56×56×64 on NVIDIA H100");
    EXPECT_GT(picture.height(), 2 * maps.height());
}

TEST_F(WindowWhy, TheLegendNamesTheUnitWhileAnyMapShowsTimes)
{
    std::string recorded = "lws_x,lws_y,lws_z,status,times_ms\n";
    for (int cell = 0; cell < 30 * 30 * 2; ++cell)
        recorded += formatText("{},{},{},ok,0.01\n", 1 + cell % 30, 1 + cell / 30 % 30, 1 + cell / 900);
    open(m_scratch.write("wide.csv", recorded));
    const MapGroup& maps = space().maps();
    ASSERT_EQ(maps.count(), 2U);
    const auto legendSays = [&](const char* text) {
        return waitUntil([&] { return maps.accessibleDescription().contains(text); });
    };
    ASSERT_TRUE(legendSays("zoom in for times"));
    for (int step = 0; step < 10 && !maps.map().showsNumbers(); ++step)
        QTest::keyClick(&maps.map(), Qt::Key_Plus);
    ASSERT_FALSE(maps.map(1).showsNumbers());
    EXPECT_TRUE(legendSays("times in µs"));
}

TEST_F(WindowWhy, TheParametersTabLeadsToFilteredResults)
{
    open(m_scratch.write("p.csv", "A,B,status,times_ms\n1,1,ok,4\n1,2,ok,1\n2,1,ok,4.4\n2,2,ok,1.1\n"));
    action("Parameters").trigger();
    auto& effects = find<QTableWidget>("Effects of the parameters");
    ASSERT_TRUE(waitUntil([&] { return effects.rowCount() == 2; }));
    EXPECT_EQ(effects.verticalHeaderItem(0)->text().toStdString(), "B\nup to 4.00×");
    EXPECT_TRUE(waitUntil([&] { return find<AxisBars>().accessibleDescription() == "B 4.00×, A 1.10×"; }));
    emit effects.itemClicked(effects.item(0, 0));
    EXPECT_TRUE(labelComesToShow("resultCount", "2 of 4 results"));
    EXPECT_TRUE(find<QLabel>("effectsCaveat").text().isEmpty());

    changeOptions([](TuneOptions& options) { options.budget.maxConfigs = 3; });
    tune();
    action("Parameters").trigger();
    EXPECT_TRUE(labelComesToShow("effectsCaveat", "3 of 4 candidates were tried"));
    EXPECT_TRUE(labelComesToShow("axesCaveat", "3 of 4 candidates were tried"));
}

TEST_F(WindowWhy, EveryWorkspaceFitsHalfOfFullHdWithTuneAndStopInView)
{
    open(writeSizedProblem("out[i] = i;"));
    openTable("t.csv", "a_g76_MP12;1;1;1\n");
    for (const Workspace workspace : {Workspace::Program, Workspace::Tables, Workspace::Kernel}) {
        m_window->showWorkspace(workspace);
        m_window->resize(956, 500);
        settle();
        EXPECT_EQ(m_window->size(), QSize(956, 500));
        for (const char* text : {"Tune", "Stop", "Report"})
            EXPECT_TRUE(button(text)) << text;
    }
    EXPECT_GT(space().map().width() * space().map().height(), 956 * 500 / 4);
}

TEST_F(WindowWhy, SeveralFilesOpenAtOnceAndATablesProblemIsListed)
{
    writeRecording("a.csv", 1, 2, 4);
    writeRecording("b.csv", 1, 2, 4);
    m_scratch.write("t.csv", "a_g76_MP12;4;0;1\n");
    answering([&] { action("Open…").trigger(); }, {[&](QDialog& dialog) {
                  dynamic_cast<QFileDialog&>(dialog).setDirectory(path("."));
                  dialog.findChild<QLineEdit*>("fileNameEdit")->setText(R"("a.csv" "b.csv" "t.csv")");
                  dialog.accept();
              }});
    settle();
    EXPECT_EQ(work().targets().size(), 2U);
    EXPECT_EQ(find<QAbstractButton>("tableProblems").text().toStdString(), "1 problem");
    EXPECT_EQ(find<QTreeWidget>("Problems").topLevelItemCount(), 1);
}

TEST_F(WindowWhy, ReportWritesOneWebPage)
{
    open(m_sample);
    answering([&] { find<QAction>("report").trigger(); }, {[&](QDialog& dialog) {
                  dialog.findChild<QLineEdit*>("fileNameEdit")->setText(path("r"));
                  dialog.accept();
              }});
    settle();
    EXPECT_CONTAINS(m_scratch.read("r.html"), "NVIDIA H100");
    EXPECT_CONTAINS(banner(), "r.html");
}

TEST_F(WindowWhy, TheReportOfARunMadeHereHasItsFindings)
{
    setMode(Mode::Rapid);
    openStencil();
    for (int attempt = 0; attempt == 0 || (attempt < 10 && !run().hasChoice()); ++attempt)
        tune();
    models().exports.exportRuns("html", path("r.html"), selection().shownRuns());
    settle();
    EXPECT_CONTAINS(m_scratch.read("r.html"), "with a stride of 4 KiB");
    EXPECT_LACKS(m_scratch.read("r.html"), "midgard");
}

TEST_F(WindowWhy, ASizeThatTheProblemFixesIsNamedAndTheSourceOpens)
{
    writeProblem("out[i] = i;");
    open(m_scratch.write("k.toml",
                         "[buffers.out]\ntype = 'int'\ncount = 64\n[[stages]]\nsource = 'k.cl'\nkernel = 'k'\n"
                         "global = [64]\nargs = ['out']\nlocal = [16]\n"));
    EXPECT_TRUE(labelComesToShow("verdictDetail", "no other candidate than {16,1,1}"));
    EXPECT_TRUE(find<SourcePanel>().isVisible());
    EXPECT_TRUE(waitUntil([&] { return !find<FigureTable>().findItems("{16,1,1}", Qt::MatchExactly).isEmpty(); }));
}

} // namespace

} // namespace ndtune::test
