#include "engine/table/edits.h"
#include "engine/table/filecheck.h"
#include "tests/support/expect.h"
#include "tests/table/tables.h"

using namespace ndtune;
using namespace ndtune::test;

namespace {

const std::string tnnText = "3\nAdd_global_64_8 0\nConv_global_7_9_20 3 4 2 1\nPool_global_30_30 2  8 02\n";

} // namespace

TEST(TnnText, ASaveKeepsOtherLinesAndTheOrder)
{
    Table table = tableOf(tnnText);
    EXPECT_EQ(table.format().name, "tnn");
    EXPECT_EQ(brief(table), "Add_global_64_8=0,0,0 Conv_global_7_9_20=4,2,1 Pool_global_30_30=8,2,1");
    EXPECT_EQ(table.row(1).gws, (Size3{7, 9, 20}));
    EXPECT_EQ(formatTable(table), tnnText);
    table.put({"Add_global_64_8", {16, 2, 1}});
    table.put({"Conv_global_7_9_20", driverChoice});
    table.put({"Blur_global_5_5_5", {1, 2, 3}});
    EXPECT_EQ(formatTable(table), "4\nAdd_global_64_8 2 16 2\nBlur_global_5_5_5 3 1 2 3\nConv_global_7_9_20 0\n"
                                  "Pool_global_30_30 2  8 02\n");
    EXPECT_CONTAINS(messageOf([&] { table.put({"Add_global_64_8", {2, 2, 2}}); }), "has 2 dimensions");
    EXPECT_CONTAINS(messageOf([&] { table.put({"a b_global_1_1"}); }), "holds a blank");
}

TEST(TnnText, AnyWhiteSpaceSeparates)
{
    const std::string text = "3 Add_global_64_8\t0\r\n\r\nConv_global_7_9_20\r\n3 4 2 1 Pool_global_30_30 2 8 2\r\n";
    EXPECT_EQ(brief(tableOf(text)), brief(tableOf(tnnText)));
    EXPECT_EQ(tableOf("0\n").format().name, "tnn");
    EXPECT_EQ(tableOf("2025\nk;4;2;1\n").format().name, "acl");
}

TEST(TnnText, DamageIsRefusedWithItsLine)
{
    const auto errorOf = [](const std::string& text) { return messageOf([&] { tableOf(text); }); };
    for (std::size_t size = 1; size < tnnText.size() - 2; ++size)
        EXPECT_CONTAINS(errorOf(tnnText.substr(0, size)), "truncated") << size;
    EXPECT_CONTAINS(errorOf("1\na_global_1_1 2 4 x\n"), "t.csv:2: as TNN's table: a local size is 'x'");
    EXPECT_CONTAINS(errorOf("1\na_global_1_1 4000000000 1\n"), "from 0 to 3");
    EXPECT_CONTAINS(errorOf("1\na_global_1_1 0\nb_global_1_1 0\n"),
                    "t.csv:3: as TNN's table: the file announces 1 row");
}

TEST(TnnText, WhatMakesTnnDropTheTableIsAnErrorThatASaveRepairs)
{
    for (const std::string& text : {tnnText.substr(0, tnnText.size() - 1), "\xef\xbb\xbf" + tnnText}) {
        const FileCheck check = checkTableFile(text, "t", {});
        ASSERT_EQ(check.findings.size(), 1U);
        EXPECT_EQ(check.findings[0].kind, "tnn_refuses");
        EXPECT_EQ(formatTable(check.table), tnnText);
    }
    EXPECT_TRUE(checkTableFile(tnnText, "t", {}).findings.empty());
}

TEST(TnnText, RowsSurviveJson)
{
    const Table json = tableOf(formatTable(convert(tableOf(tnnText), jsonFormat()).table));
    EXPECT_EQ(formatTable(convert(json, formatNamed("tnn")).table),
              "3\nAdd_global_64_8 0\nConv_global_7_9_20 3 4 2 1\nPool_global_30_30 2 8 2\n");
}
