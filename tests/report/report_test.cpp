#include "engine/report/runreport.h"

#include "engine/report/htmlmap.h"
#include "engine/report/htmlplots.h"
#include "engine/rewrite/rewriteoutcome.h"
#include "tests/support/expect.h"
#include "tests/support/paths.h"
#include "tests/support/program.h"

#include <rapidcheck/gtest.h>

#include <algorithm>

namespace ndtune::test {
namespace {

/// A finished run that has `text` wherever a user's text can stand.
ndtune::Run runWith(const std::string& text)
{
    ndtune::Run run;
    run.info.key = run.info.kernel = run.info.device.name = run.info.device.driver = run.info.metric.unit = text;
    const auto sized = [&](std::uint64_t x, std::uint64_t y) {
        return Configuration{.lws = {x, y, 1}, .parameters = {{"P" + text, text}}};
    };
    run.add({sized(1, 1), Phase::Explore, {.ms = 8}});
    run.add({sized(2, 1), Phase::Explore, {.ms = 2}});
    run.add({sized(2, 2), Phase::Explore, {.status = Status::Wrong, .detail = text}});
    run.result =
        Result{.verdict = Verdict::Faster,
               .best = sized(2, 1),
               .baseline = sized(1, 1),
               .bestMs = 2.5,
               .baselineMs = 7.5,
               .speedup = 3,
               .speedupInterval = {2.9, 3.1},
               .reference = Reference::Formula,
               .checksNotMade = {text},
               .explanations = {{sized(1, 1), {{"f", text, 4, text}}, {{"kind", text, 3, text}}}},
               .rewrite = std::make_shared<RewriteOutcome>(RewriteOutcome{.patch = "+x" + text, .terms = {text}}),
               .warnings = {text}};
    return run;
}

std::string pageOf(const ndtune::Run& run)
{
    return htmlPage(run.info.key, htmlOfRuns({&run, &run}));
}

RC_GTEST_PROP(Report, UsersTextAddsNoMarkup, ())
{
    const auto text = *rc::gen::nonEmpty(rc::gen::container<std::string>(rc::gen::elementOf(std::string("<>\"'&/ab"))));
    const std::string plain = pageOf(runWith("a"));
    const std::string page = pageOf(runWith(text));
    for (const char mark : {'<', '>', '"'})
        RC_ASSERT(std::ranges::count(page, mark) == std::ranges::count(plain, mark));
}

TEST(Report, HasTheVerdictFindingsAndPatch)
{
    const std::string page = pageOf(runWith("a<b"));
    EXPECT_CONTAINS(page, "is 3.00x faster than {1,1,1} Pa&lt;b=a&lt;b (95% interval 2.90 to 3.10)");
    EXPECT_CONTAINS(page, "compared with the problem's formula");
    EXPECT_CONTAINS(page, "<li>a&lt;b</li>");
    EXPECT_CONTAINS(page, "<span class=\"added\">+xa&lt;b");
    EXPECT_LACKS(page, "<script");
}

TEST(Report, TheWinnerHasOneTimeEverywhere)
{
    const ndtune::Run run = runWith("a");
    EXPECT_CONTAINS(htmlMap(run).source(), "class=\"winner\">2.50 ms");
    EXPECT_CONTAINS(htmlMap(run).source(), "class=\"baseline\">7.50 ms");
    EXPECT_CONTAINS(htmlMap(run).source(), ">failed<");
    EXPECT_CONTAINS(rankingPlot(run).source(), ">2.50 ms<");
}

TEST(Report, AnInconclusiveRunClaimsNoGainAndNoCheck)
{
    ndtune::Run run = runWith("a");
    run.result->makeInconclusive({Reason::NoWork, "The kernel wrote nothing."});
    const std::string page = pageOf(run);
    EXPECT_CONTAINS(page, "Inconclusive: The kernel wrote nothing.");
    EXPECT_LACKS(page, "x faster");
    EXPECT_LACKS(page, "was compared with");
    EXPECT_LACKS(page, "class=\"winner\"");
}

TEST(Report, ARunWithoutTrialsHasNoPictures)
{
    const std::string page = pageOf({});
    EXPECT_CONTAINS(page, "The search has not finished.");
    EXPECT_LACKS(page, "<svg");
}

TEST(Report, TheCommandExportsAJournalOrAFolderOfThem)
{
    const Scratch folder;
    const std::string journal = folder.path("runs.jsonl");
    ASSERT_EQ(runNdtune({"tune", sourcePath("resources/samples/transpose_3840x2160.csv"), "--journal", journal}).status,
              0);
    for (const std::string& input : {journal, folder.path()}) {
        const Finished run = runNdtune({"export", input, "--to", "html", "--out", folder.path("report.html")});
        EXPECT_EQ(run.status, 0) << run.err;
        EXPECT_CONTAINS(folder.read("report.html"), "x faster than the driver's choice");
        EXPECT_CONTAINS(folder.read("report.html"), "H100");
    }
    const Finished empty = runNdtune({"export", Scratch().path(), "--to", "html", "--out", folder.path("none.html")});
    EXPECT_EQ(empty.status, 2);
    EXPECT_CONTAINS(empty.err, "holds no journal");
}

} // namespace
} // namespace ndtune::test
