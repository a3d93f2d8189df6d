#include "engine/base/json.h"
#include "engine/table/tablefile.h"
#include "tests/support/expect.h"
#include "tests/support/program.h"
#include "tests/table/tables.h"

#include <nlohmann/json.hpp>

#include <filesystem>

using namespace ndtune;
using namespace ndtune::test;

namespace {

class TableCommand : public testing::Test {
protected:
    /// Words that end in .csv, .json or .h name files in the scratch folder. Output for --json must parse.
    Finished table(std::vector<std::string> words)
    {
        for (auto& word : words) {
            if (word.ends_with(".csv") || word.ends_with(".json") || word.ends_with(".h"))
                word = folder.path(word);
        }
        words.insert(words.begin(), "table");
        return runNdtune(words);
    }

    Scratch folder;
};

} // namespace

TEST_F(TableCommand, ShowGivesTheRowsInEffect)
{
    folder.write("t.csv", "Title\na;4;2;1\nb;8;1;1\na;9;9;9\n");
    const auto shown = table({"show", "t.csv", "--json"});
    EXPECT_EQ(shown.status, 0);
    EXPECT_EQ(shown.out, R"({"dialect": "acl", "rows": [)"
                         R"({"key": "a", "lws": [4, 2, 1], "wbsm": 0, "parameters": {}, "verified": false}, )"
                         R"({"key": "b", "lws": [8, 1, 1], "wbsm": 0, "parameters": {}, "verified": false}]})"
                         "\n");
    EXPECT_CONTAINS(shown.err, "t.csv:1: 'Title' is taken for a heading");
    EXPECT_EQ(table({"show", "t.csv", "--filter", "x>4"}).out, "Key  X  Y  Z\nb    8  1  1\n");
    EXPECT_CONTAINS(table({"show", "t.csv", "--all"}).out, "duplicate");
    EXPECT_EQ(table({"show", "t.csv", "--sort", "colour"}).status, 2);
    EXPECT_EQ(table({"show", "none.csv"}).status, 2);
}

TEST_F(TableCommand, SetRemoveAndReplace)
{
    EXPECT_EQ(table({"set", "t.csv", "a", "4,2"}).status, 0);
    EXPECT_EQ(folder.read("t.csv"), "a;4;2;1\n");
    folder.write("t.csv", "a;4;2;1\r\nb; 1;1;1\r\na;9;9;9\r\n");
    table({"set", "t.csv", "a", "0,0,0"});
    EXPECT_EQ(folder.read("t.csv"), "a;0;0;0\r\nb; 1;1;1\r\na;9;9;9\r\n");
    for (const char* size : {"4,0,1", "x", "1,2,3,4", "99999999999,1,1"})
        EXPECT_EQ(table({"set", "t.csv", "a", size}).status, 2) << size;
    EXPECT_EQ(table({"set", "t.csv", "a", "1,1,1", "--wbsm", "2"}).status, 2);
    EXPECT_EQ(table({"remove", "t.csv", "c"}).status, 1);
    EXPECT_EQ(table({"remove", "none.csv", "c"}).status, 2);
    EXPECT_EQ(table({"remove", "t.csv", "a"}).status, 0);
    EXPECT_EQ(folder.read("t.csv"), "b; 1;1;1\r\n");
    table({"replace", "t.csv", "b", "cc"});
    EXPECT_EQ(folder.read("t.csv"), "cc;1;1;1\r\n");
}

TEST_F(TableCommand, JsonRowsAreNamedByKeyAndDevice)
{
    putRows(folder.path("t.json"), {measuredRow("k", "A"), measuredRow("k", "B"), measuredRow("j", "A")});
    EXPECT_CONTAINS(table({"set", "t.json", "k", "2,2,1"}).err, "choose one with --device");
    table({"set", "t.json", "j", "2,2,1"});
    table({"override", "t.json", "k", "--device", "B", "--off"});
    const Table edited = readTable(folder.path("t.json"));
    ASSERT_EQ(edited.size(), 3);
    EXPECT_TRUE(edited.row(1).verified && !edited.row(1).overridesProgram);
    EXPECT_EQ(edited.row(2).lws, (Size3{2, 2, 1}));
    EXPECT_EQ(edited.row(2).parameters, measuredRow().parameters);
    EXPECT_FALSE(edited.row(2).verified);
}

TEST_F(TableCommand, CheckAndRepair)
{
    folder.write("t.csv", "a,4,2,1\n\n");
    const auto checked = table({"check", "t.csv"});
    EXPECT_EQ(checked.status, 1);
    EXPECT_CONTAINS(checked.out, "t.csv:1: error: ACL 21.02 and later would refuse it at line 1");
    EXPECT_CONTAINS(table({"check", "t.csv", "--json"}).out, R"("outcome": "refuses")");
    EXPECT_EQ(table({"convert", "t.csv", "--to", "acl-header", "--out", "t.csv"}).status, 0);
    EXPECT_EQ(folder.read("t.csv"), "lws\na;4;2;1\n");
    EXPECT_EQ(table({"check", "t.csv"}).status, 0);
    EXPECT_EQ(table({"check", "t.csv", "--acl-release", "20.11"}).status, 1);
}

TEST_F(TableCommand, DiffAndMerge)
{
    folder.write("a.csv", "a;4;2;1\nb;1;1;1\n");
    folder.write("b.csv", "lws wbsm\nb;2;1;1;0\nc;1;1;1;-1\n");
    EXPECT_EQ(table({"diff", "a.csv", "a.csv"}).status, 0);
    EXPECT_EQ(table({"diff", "a.csv", "b.csv"}).status, 1);
    const auto refused = table({"merge", "a.csv", "b.csv", "--out", "m.csv"});
    EXPECT_EQ(refused.status, 1);
    EXPECT_CONTAINS(refused.out, "conflict: b: {1,1,1} in");
    EXPECT_FALSE(std::filesystem::exists(folder.path("m.csv")));
    EXPECT_EQ(table({"merge", "a.csv", "b.csv", "--out", "m.csv", "--prefer", "last"}).status, 0);
    EXPECT_EQ(folder.read("m.csv"), "lws wbsm\na;4;2;1;0\nb;2;1;1;0\nc;1;1;1;-1\n");
}

TEST_F(TableCommand, RetargetSplitAndHeader)
{
    folder.write("t.csv", "a_g76_MP12;4;2;1\nb_midgard_MP12;8;1;1\n");
    table({"retarget", "t.csv", "--from", "g76_MP12", "--to", "g78_MP14", "--out", "r.csv"});
    EXPECT_EQ(folder.read("r.csv"), "a_g78_MP14;4;2;1\nb_midgard_MP14;8;1;1\n");
    table({"split", "t.csv", "--out", folder.path("parts")});
    EXPECT_EQ(folder.read("parts/t-g76_MP12.csv"), folder.read("t.csv"));
    table({"header", "t.csv", "--out", "t.h", "--prefix", "tuned"});
    EXPECT_CONTAINS(folder.read("t.h"), "tuned_find");
}

TEST_F(TableCommand, EveryJsonReportParses)
{
    folder.write("a.csv", "a\"\\\xff_g76_MP12;4;0;1\nb;1;1;1\n");
    folder.write("b.csv", "b;2;1;1\n");
    const std::vector<std::vector<std::string>> commands = {
        {"show", "a.csv"},
        {"check", "a.csv"},
        {"diff", "a.csv", "b.csv"},
        {"merge", "a.csv", "b.csv", "--out", "o.csv"},
        {"merge", "a.csv", "b.csv", "--out", "o.csv", "--prefer", "first"},
        {"convert", "b.csv", "--to", "json", "--out", "o.json"},
        {"retarget", "a.csv", "--from", "g76_MP12", "--to", "g78_MP1", "--out", "o.csv"},
        {"split", "a.csv", "--out", folder.path("parts")},
        {"header", "a.csv", "--out", "o.h"},
        {"dedupe", "a.csv"},
    };
    for (auto words : commands) {
        words.emplace_back("--json");
        EXPECT_EQ(messageOf([&] { parseJson(table(words).out, words[0]); }), "no error");
    }
}

TEST_F(TableCommand, CheckKnowsTheDevicesLimitsAndAChangedKernel)
{
    folder.write("big.csv", "a;65536;65536;1\n");
    EXPECT_EQ(table({"check", "big.csv"}).status, 0);
    EXPECT_CONTAINS(table({"check", "big.csv", "--device", "0"}).out, "big.csv:1: error: x is 65536, above the limit");

    folder.write("k.cl", "kernel void k(global int* v) { v[get_global_id(0)] = 1; }");
    const auto problem =
        folder.write("k.toml", "buffers.v = { type = 'int', count = 64 }\n"
                               "[[stages]]\nsource = 'k.cl'\nkernel = 'k'\nglobal = [64]\nargs = ['v']\n");
    const auto tuned = runNdtune({"tune", problem, "--mode", "rapid", "--table", folder.path("t.json")});
    ASSERT_EQ(tuned.status, 0) << tuned.err;
    const std::vector<std::string> check = {"check", "t.json", "--target", problem, "--device", "0"};
    EXPECT_CONTAINS(table(check).out, "1 row (NDTune JSON): 0 errors, 0 warnings");
    folder.write("k.cl", "kernel void k(global int* v) { v[get_global_id(0)] = 2; }");
    EXPECT_CONTAINS(table(check).out, "t.json:5: warning: stale");
}

TEST_F(TableCommand, OverrideTakesPatterns)
{
    putRows(folder.path("t.json"), {{"blur_8"}, {"blur_16"}, {"sobel_8"}});
    EXPECT_CONTAINS(table({"override", "t.json", "blur_*"}).out, "Changed 2 rows");
    EXPECT_FALSE(readTable(folder.path("t.json")).find("sobel_8", "")->overridesProgram);
    EXPECT_EQ(table({"override", "t.json", "gemm*"}).status, 1);
}
