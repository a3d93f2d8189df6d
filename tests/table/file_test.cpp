#include "engine/base/rewrittenkernel.h"
#include "engine/table/acl/aclloader.h"
#include "engine/table/cheader.h"
#include "engine/table/edits.h"
#include "engine/table/sizerule.h"
#include "engine/table/stale.h"
#include "engine/table/tablefile.h"
#include "tests/support/expect.h"
#include "tests/support/program.h"
#include "tests/table/tables.h"

#include <csignal>
#include <filesystem>

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace ndtune;
using namespace ndtune::test;
namespace fs = std::filesystem;

namespace {

std::string utf16(const std::string& ascii)
{
    std::string bytes = "\xff\xfe";
    for (const char c : ascii)
        bytes += {c, '\0'};
    return bytes;
}

/// Runs the work in a child process, whose status is 0 unless it throws.
int spawn(const std::function<void()>& work)
{
    const int child = ::fork();
    if (child == 0)
        ::_exit(messageOf<Error>(work) == "no error" ? 0 : 1);
    return child;
}

int statusOf(int child)
{
    int status = 0;
    ::waitpid(child, &status, 0);
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

} // namespace

TEST(AclText, SavedElsewhereReadsTheSameAndIsKept)
{
    const std::string variants[] = {
        "a,4,2,1\nb,8,1,1\n",
        "a\t4\t2\t1\r\nb\t8\t1\t1\r\n",
        "a;4;2;1\rb;8;1;1\r",
        "\"a\",\"4\",\"2\",\"1\"\n\"b\",\"8\",\"1\",\"1\"",
        "\"a;4;2;1\"\n\"b;8;1;1\"\n",
        "a;4;2;1,,\nb;8;1;1,,\n,,\n",
        "\357\273\277a;4;2;1\n\357\273\277b;8;1;1\n",
        utf16("lws\r\na\t4\t2\t1\r\nb\t8\t1\t1\r\n"),
        "\n  a ; 4 ; 2 ; 1 ;;\n;;;\n\nb;8.0;1.00;1\n\n",
        "Tuned on 3 May 2024;;;\n\nkernel;lws x;lws y;lws z\na;4;2;1\nkernel;lws x;lws y;lws z\nb;8;1;1\n",
        "z,y,x,key,note\n1,2,4,a,\"fast, really\"\n1,1,8,b\n",
        ",a,4,2,1\n,b,8,1,1\n",
        "sep=;\nlws;;;\na;4;2;1\nlws\nb;8;1;1\na;9;9;9\n",
    };
    for (const auto& bytes : variants) {
        Table table = tableOf(bytes);
        EXPECT_EQ(brief(table), "a=4,2,1 b=8,1,1") << bytes;
        EXPECT_EQ(formatTable(table), bytes);
        EXPECT_NE(judgeAsAcl(bytes, table, AclLoader::New).outcome, ReaderVerdict::Outcome::Reads) << bytes;
        table.put({"b", {2, 2, 2}});
        table.put({"c,d", {3, 1, 1}});
        EXPECT_EQ(brief(tableOf(formatTable(table))), "a=4,2,1 b=2,2,2 c,d=3,1,1") << bytes;
    }
}

TEST(AclText, AnEditChangesOneLine)
{
    Table table = tableOf("lws\r\na; 4;02;1\r\n\r\nb;8;1;1\r\nb;9;1;1\r\nc;+1;1;1");
    table.put({"b", {16, 2, 1}});
    EXPECT_EQ(formatTable(table), "lws\r\na; 4;02;1\r\n\r\nb;16;2;1\r\nb;9;1;1\r\nc;+1;1;1");
    table.put({"d"});
    EXPECT_EQ(formatTable(table), "lws\r\na; 4;02;1\r\n\r\nb;16;2;1\r\nb;9;1;1\r\nc;+1;1;1\r\nd;0;0;0\r\n");
}

TEST(AclText, JoinedDialectsKeepTheirModifiers)
{
    Table table = tableOf("lws\na;4;2;1\nlws wbsm\nb;8;1;1;-2\n");
    table.put({"a", {4, 2, 1}, 3});
    EXPECT_EQ(formatTable(table), "lws wbsm\na;4;2;1;3\nb;8;1;1;-2\n");
}

TEST(AclText, ErrorsNameTheLine)
{
    const auto errorOf = [](const std::string& bytes) { return messageOf([&] { tableOf(bytes); }); };
    EXPECT_CONTAINS(errorOf("a;1;1;1\nb;x;y;z\n"), "t.csv:2: x is 'x'");
    EXPECT_CONTAINS(errorOf("a;x;y;z\nb;x;y;z\nc;1;1;1\n"), "t.csv:2: x is 'x'");
    EXPECT_CONTAINS(errorOf("a;4;2\nb;1;1;1\n"), "t.csv:1: a row is key;x;y;z");
    EXPECT_CONTAINS(errorOf("a 4 2 1\nb;1;1;1\n"), "t.csv:1: a row is");
    EXPECT_CONTAINS(errorOf("a;1;1;1\n# note\n"), "t.csv:2:");
    EXPECT_CONTAINS(errorOf("\"a\nb\";1;1;1\n"), "t.csv:1: a quote is not closed");
    EXPECT_CONTAINS(errorOf("a;1.000;1;1\n"), "t.csv:1: x is '1.000'");
    EXPECT_CONTAINS(errorOf("a;1;1;1\n" + std::string(70000, 'k')), "t.csv:2: the line is longer");
    EXPECT_CONTAINS(errorOf(utf16("a;1;1;1\n").substr(2)), "UTF-16 without");
    EXPECT_CONTAINS(messageOf([] { Table(formatNamed("acl")).put({"a;b"}); }), "holds a ';'");
}

TEST(JsonText, KeepsEveryMember)
{
    Table table;
    table.put(measuredRow());
    table.put(measuredRow("k \"\\\xc3\xa9", "other"));
    const Table read = tableOf(formatTable(table));
    EXPECT_EQ(read.format().name, "json");
    EXPECT_EQ(read.rowsInEffect(), table.rowsInEffect());
    EXPECT_EQ(read.line(1), 6);
}

TEST(JsonText, ALargeTableIsReadAndWrittenInPieces)
{
    Table table;
    for (int row = 0; row < 12000; ++row)
        table.put(measuredRow("k" + std::to_string(row)));
    const Scratch folder;
    const auto stamp = saveTable(folder.path("t.json"), table).stamp;
    const OpenedTable opened = openTable(folder.path("t.json"));
    EXPECT_TRUE(opened.table.rowsInEffect() == table.rowsInEffect());
    EXPECT_EQ(opened.table.line(11999), 12004);
    EXPECT_EQ(opened.stamp, stamp);
    EXPECT_EQ(fileStamp(folder.path("t.json")), stamp);
    EXPECT_NE(fileStamp(folder.write("t.json", " " + folder.read("t.json").substr(1))), stamp);
}

TEST(JsonText, ErrorsNameTheLine)
{
    const auto errorOf = [](const std::string& rows, const std::string& version = "1") {
        const auto text = "{\"format\": \"ndtune-table\", \"rows\": [\n" + rows + "\n], \"version\": " + version + "}";
        return messageOf([&] { tableOf(text); });
    };
    EXPECT_EQ(errorOf(R"({"key": "a", "lws": [1.0, 1, 1], "note": {"by": [1]}})"), "no error");
    EXPECT_CONTAINS(errorOf(R"({"key": "a", "lws": [1, 1]})"), "t.csv:2: \"lws\" must be three");
    EXPECT_CONTAINS(errorOf(R"({"key": "a", "lws": [1, -1, 1]})"), "t.csv:2: \"lws\" must be three");
    EXPECT_CONTAINS(errorOf(R"({"key": "a", "lws": [1, 99999999999, 1]})"), "t.csv:2: the local size");
    EXPECT_CONTAINS(errorOf(R"({"key": "a", "lws": [1, 1, 1], "time_ms": -1})"), "not a possible time");
    EXPECT_CONTAINS(errorOf(R"({"key": 1, "lws": [1, 1, 1]})"), "\"key\" must be text");
    EXPECT_CONTAINS(errorOf(R"({"key": "a"})"), "needs a \"key\" and an \"lws\"");
    EXPECT_CONTAINS(errorOf("{\n,"), "t.csv:3: not valid JSON");
    EXPECT_CONTAINS(errorOf(std::string(100000, '[')), "nests deeper");
    EXPECT_CONTAINS(errorOf("7", "3"), "has version 3");
    EXPECT_CONTAINS(messageOf([] { tableOf("{\"sections\": []}"); }), "not a tuning table");
}

TEST(Table, ADevicesOwnRowComesFirst)
{
    Table table;
    table.put({.key = "k", .lws = {1, 1, 1}});
    table.put({.key = "k", .lws = {2, 1, 1}, .device = "A"});
    table.put({.key = "j", .lws = {3, 1, 1}, .device = "A"});
    EXPECT_EQ(table.find("k", "A")->lws[0], 2);
    EXPECT_EQ(table.find("k", "B")->lws[0], 1);
    EXPECT_EQ(table.find("j", "B"), nullptr);
}

TEST(TableFile, SavingNamesRowsAndReaders)
{
    const Scratch folder;
    const auto said = putRows(folder.path("new.csv"), {measuredRow("a")});
    EXPECT_CONTAINS(said, "Saved 1 row");
    EXPECT_CONTAINS(said, "every ACL release");
    EXPECT_CONTAINS(said, "no place for the batch size modifier");
    EXPECT_EQ(folder.read("new.csv"), "a;8;4;1\n");
    EXPECT_CONTAINS(putRows(folder.write("h.csv", "lws\n"), {{"a"}}), "20.11 and older cannot");
    EXPECT_CONTAINS(putRows(folder.write("b.csv", "b;1;1;1\n\n"), {{"a"}}), "would refuse it at line 3: it is blank");
    putRows(folder.path("new.table"), {measuredRow()});
    EXPECT_EQ(readTable(folder.path("new.table")).row(0), measuredRow());
    EXPECT_CONTAINS(messageOf<Error>([&] { putRows(folder.path("none/t.csv"), {{"a"}}); }), "cannot save");

    std::vector<std::string> warnings;
    EXPECT_EQ(readTable(folder.write("l.csv", "my_lws;4;2;1\n"), &warnings).size(), 1);
    EXPECT_CONTAINS(warnings.at(0), "takes the row for a header");
}

TEST(TableFile, SavingKeepsLinksAndPermissionsAndNoticesAChange)
{
    const Scratch folder;
    const auto permissions = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_read;
    fs::permissions(folder.write("real.csv", "a;1;1;1\n"), permissions);
    fs::create_symlink("real.csv", folder.path("link.csv"));
    OpenedTable opened = openTable(folder.path("link.csv"));
    opened.table.put({"b"});
    const auto stamp = saveTable(folder.path("link.csv"), opened.table, opened.stamp).stamp;
    EXPECT_TRUE(fs::is_symlink(folder.path("link.csv")));
    EXPECT_EQ(fs::status(folder.path("real.csv")).permissions(), permissions);

    folder.write("real.csv", "a;2;1;1\nb;0;0;0\n");
    EXPECT_THROW(saveTable(folder.path("link.csv"), opened.table, stamp), ChangedOnDisk);
    EXPECT_EQ(folder.read("real.csv"), "a;2;1;1\nb;0;0;0\n");
}

TEST(TableFile, ProcessesLoseNoRows)
{
    const Scratch folder;
    std::vector<int> children;
    for (int writer = 0; writer < 4; ++writer) {
        children.push_back(spawn([&] {
            for (int row = 0; row < 15; ++row)
                putRows(folder.path("t.json"), {{"k" + std::to_string(writer * 100 + row)}});
        }));
    }
    for (const int child : children)
        EXPECT_EQ(statusOf(child), 0);
    EXPECT_EQ(readTable(folder.path("t.json")).size(), 60);
}

TEST(TableFile, ASaveThatDiesOrRunsOutOfSpaceLeavesTheOldFile)
{
    const Scratch folder;
    const std::string old = "a;1;1;1\n";
    const auto path = folder.write("t.csv", old);
    // A limit on the size of files kills the writer at that byte, or fails the write where the signal is ignored.
    for (rlim_t bytes = 0; bytes < 16; ++bytes) {
        for (const bool killed : {false, true}) {
            const int child = spawn([&] {
                const rlimit noCore{0, 0};
                const rlimit limit{bytes, bytes};
                ::setrlimit(RLIMIT_CORE, &noCore);
                ::setrlimit(RLIMIT_FSIZE, &limit);
                std::signal(SIGXFSZ, killed ? SIG_DFL : SIG_IGN);
                putRows(path, {{"b"}});
            });
            EXPECT_EQ(statusOf(child), killed ? 128 + SIGXFSZ : 1);
            EXPECT_EQ(folder.read("t.csv"), old);
        }
    }
    putRows(path, {{"b"}});
    EXPECT_EQ(folder.read("t.csv"), old + "b;0;0;0\n");
}

TEST(CHeader, CompilesAndFinds)
{
    Table table;
    table.put(measuredRow("k", "A"));
    table.put({.key = "k", .lws = {2, 1, 1}});
    table.put({.key = "*/\"?\?/\\\xc3\xa9", .lws = {7, 1, 1}});
    const Scratch folder;
    folder.write("t.h", formatCHeader(table, "my"));
    folder.write("empty.h", formatCHeader(Table()));
    const auto source = folder.write("main.c", R"(#include "t.h"
#include "empty.h"
#include <stdio.h>
int main(void)
{
    printf("%u %u %u %d %d %s", my_find("k", "  A ")->lws[0], my_find("k", "A B")->lws[0],
           my_find("*/\"?\?/\\\303\251", 0)->lws[0], !my_find("z", 0), !ndtune_find("k", ""), my_find("k", "A")->options);
    return 0;
})");
    const auto built = runProgram({"/usr/bin/env", "cc", "-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", source,
                                   "-o", folder.path("main")});
    ASSERT_EQ(built.status, 0) << built.err;
    EXPECT_EQ(runProgram({folder.path("main")}).out, "8 2 7 1 1 -DFAST=1 -DGAIN=2.0 -DKIND=a\"b -DTILE=2");
    EXPECT_THROW(formatCHeader(table, "a b"), InputError);
}

TEST(TableFile, ALargeSaveIsWholeAndJudgedAcrossItsPieces)
{
    const Scratch folder;
    std::string text;
    for (int row = 0; row < 40'000; ++row)
        text += "kernel_" + std::to_string(row) + ";4;2;1\r\n";
    EXPECT_CONTAINS(saveTable(folder.path("t.csv"), tableOf(text)).summary, "every ACL release");
    EXPECT_EQ(folder.read("t.csv"), text);
    EXPECT_CONTAINS(saveTable(folder.path("t.csv"), tableOf(text + "last,1,1,1")).summary, "refuse it at line 40001");
    EXPECT_EQ(folder.read("t.csv"), text + "last,1,1,1");
}

TEST(JsonText, OnlyARewriteNeedsTheSecondVersion)
{
    Row row = measuredRow();
    row.argumentsHash = "77aa";
    row.rule = std::make_shared<const SizeRule>(SizeRule{"blur_*", {8, 8, 1}, {512, 512, 1}, true});
    Table table;
    table.put(row);
    EXPECT_CONTAINS(formatTable(table), R"("version": 1)");
    EXPECT_EQ(tableOf(formatTable(table)).row(0), row);

    RewrittenKernel kernel;
    kernel.recipe = "noalias";
    kernel.source = "kernel void blur() { /* } */ }\n";
    row.rewrite = std::make_shared<const RewrittenKernel>(kernel);
    table.put(row);
    EXPECT_CONTAINS(formatTable(table), R"("version": 2)");
    EXPECT_EQ(tableOf(formatTable(table)).row(0), row);

    // Its size means nothing without the rewritten kernel.
    const Conversion acl = convert(table, formatNamed("acl"));
    EXPECT_EQ(acl.table.size(), 0U);
    EXPECT_EQ(acl.dropped, std::vector<std::string>{"1 row whose size is for a rewritten kernel"});
    EXPECT_LACKS(formatCHeader(table), row.key);
}

TEST(StaleRow, OnlyWhatBothSidesKnowIsCompared)
{
    Row row = measuredRow();
    EXPECT_FALSE(whyStale(row, {}));
    EXPECT_FALSE(whyStale(row, {row.sourceHash, "new arguments", row.driver}));
    row.argumentsHash = "old arguments";
    EXPECT_CONTAINS(whyStale(row, {row.sourceHash, "new arguments", row.driver}).value_or(""), "arguments");
    EXPECT_CONTAINS(whyStale(row, {.sourceHash = "other"}).value_or(""), "source");
    EXPECT_CONTAINS(whyStale(row, {.driver = "9"}).value_or(""), "driver 3.1, and this is 9");
}
