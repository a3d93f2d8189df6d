#include "engine/table/clipboard.h"
#include "engine/table/compare.h"
#include "engine/table/devices.h"
#include "engine/table/edits.h"
#include "engine/table/filecheck.h"
#include "engine/table/formats.h"
#include "engine/table/query.h"
#include "tests/support/expect.h"
#include "tests/table/tables.h"

using namespace ndtune;
using namespace ndtune::test;

namespace {

std::string after(Table table, const TablePatch& patch)
{
    table.apply(patch);
    return formatTable(table);
}

std::string retargeted(const std::string& text, const std::string& from, const std::string& to)
{
    const Table table = tableOf(text);
    return after(table, retarget(table, from, to).patch);
}

/// The findings as "line:kind:level".
std::string kindsIn(const std::string& bytes, const CheckContext& context = {}, std::optional<AclRelease> release = {})
{
    std::string kinds;
    for (const auto& finding : checkTableFile(bytes, "t.csv", context, release).findings)
        kinds += (kinds.empty() ? "" : " ") + std::to_string(finding.line) + ":" + finding.kind + ":" +
                 toString(finding.level);
    return kinds;
}

} // namespace

TEST(Edits, TypingDropsTheClaimOfAMeasurement)
{
    const Row row = measuredRow();
    const Row typed = withCell(row, Column::X, " 16 ");
    EXPECT_EQ(typed.lws, (Size3{16, 4, 1}));
    EXPECT_EQ(cellText(typed, Column::Origin), "typed");
    EXPECT_FALSE(typed.aboveKernelLimit);
    EXPECT_TRUE(withCell(row, Column::Overrides, "no").verified);
    EXPECT_EQ(withCell(row, Column::Target, "g78").key, "blur_f32_64_64_g78_MP2");
    for (int column = 0; column < columnCount; ++column)
        EXPECT_EQ(withCell(row, Column(column), cellText(row, Column(column))), row);
    EXPECT_THROW(withCell(row, Column::X, "-1"), InputError);
    EXPECT_THROW(withCell(row, Column::Parameters, "TILE"), InputError);
    EXPECT_THROW(withCell(row, Column::Time, "1"), InputError);
}

TEST(Edits, ReplaceText)
{
    const Table table = tableOf("a_F32_f32;4;2;1\nb_f32; 44;1;1\n");
    EXPECT_EQ(after(table, patchToReplaceText(table, {0}, {"f32", "f16", Column::Key, false})),
              "a_f16_f16;4;2;1\nb_f32; 44;1;1\n");
    EXPECT_EQ(after(table, patchToReplaceText(table, {0, 1}, {"4", "8", Column::X, true, true})),
              "a_F32_f32;8;2;1\nb_f32; 44;1;1\n");
    EXPECT_THROW(patchToReplaceText(table, {0, 1}, {"_", ";"}), InputError);
}

TEST(Edits, ConversionRepairsAndSaysWhatItDrops)
{
    const auto repaired =
        convert(tableOf("\xef\xbb\xbfmy_lws,4,2,1\r\n\r\nb,8,1,1\r\nb,9,1,1\r\n"), formatNamed("acl"));
    EXPECT_EQ(formatTable(repaired.table), "b;8;1;1\nmy_lws;4;2;1\n");
    EXPECT_EQ(repaired.dropped, std::vector<std::string>{"1 duplicate row without effect"});

    Table table;
    table.put(measuredRow("k", "A"));
    table.put(measuredRow("k", "B"));
    EXPECT_TRUE(convert(table, formatNamed("json")).dropped.empty());
    const auto acl = convert(table, formatNamed("acl-wbsm"));
    EXPECT_EQ(formatTable(acl.table), "lws wbsm\nk;8;4;1;-1\n");
    EXPECT_EQ(acl.dropped.front(), "the parameters of 1 row");
    EXPECT_CONTAINS(acl.dropped.back(), "another device");
    EXPECT_CONTAINS(convert(table, formatNamed("acl-header")).dropped.at(1), "wbsm");
}

TEST(Devices, MidgardRowsMoveWithTheirMali)
{
    EXPECT_EQ(
        retargeted("a_g76_MP12;4;2;1\nb_midgard_MP12;8;1;1\nc_midgard_MP2; 1;1;1\nold;1;1;1\n", "g76_MP12", "g78_MP14"),
        "a_g78_MP14;4;2;1\nb_midgard_MP14;8;1;1\nc_midgard_MP2; 1;1;1\nold;1;1;1\n");
    EXPECT_EQ(retargeted("b_midgard_MP12;8;1;1\n", "g76_MP12", "5th Gen_MP7"), "b_midgard_MP7;8;1;1\n");
    // Another Mali keeps its share, and a row measured on the new device stays.
    EXPECT_EQ(retargeted("a_g76_MP12;4;2;1\na_g72_MP12;2;2;1\nb_midgard_MP12;8;1;1\na_g78_MP14;3;1;1\n", "g76_MP12",
                         "g78_MP14"),
              "a_g72_MP12;2;2;1\nb_midgard_MP12;8;1;1\na_g78_MP14;3;1;1\nb_midgard_MP14;8;1;1\n");
    EXPECT_CONTAINS(messageOf<Error>([] { retargeted("a_g76_MP12;4;2;1\n", "g71_MP8", "g78_MP14"); }), "has g76_MP12");
    EXPECT_THROW(retargeted("", "g76", "g78_MP14"), InputError);

    Table table;
    table.put(measuredRow("k_g76_MP12", "Mali-G76"));
    table.put(measuredRow("k_midgard_MP12", "a CPU"));
    table.apply(retarget(table, "g76_MP12", "g78_MP14").patch);
    EXPECT_FALSE(table.find("k_g78_MP14", "Mali-G78")->verified);
    EXPECT_EQ(table.row(1), measuredRow("k_midgard_MP12", "a CPU"));
}

TEST(Devices, Split)
{
    const auto parts =
        splitByDevice(tableOf("a_g76_MP12;4;2;1\nb_midgard_MP12;8;1;1\nc_midgard_MP2;1;1;1\nd_../x_MP1;1;1;1\n"), "t");
    ASSERT_EQ(parts.size(), 3);
    EXPECT_EQ(parts[0].fileName, "t-___x_MP1.csv");
    EXPECT_EQ(parts[1].fileName, "t-g76_MP12.csv");
    EXPECT_EQ(formatTable(parts[1].table), "a_g76_MP12;4;2;1\nb_midgard_MP12;8;1;1\n");
    EXPECT_EQ(formatTable(parts[2].table), "c_midgard_MP2;1;1;1\n");
}

TEST(Compare, DiffLooksAtRowsInEffect)
{
    const Table left = tableOf("b;1;1;1\na;1;1;1\nc;1;1;1\nc;5;1;1\n");
    Table right;
    for (const Row& row :
         {Row{.key = "c", .lws = {1, 1, 1}, .device = "A", .verified = true}, Row{"b", {2, 1, 1}}, Row{"d"}})
        right.put(row);
    const auto diff = diffTables(left, right);
    EXPECT_EQ(diff.same, 1);
    ASSERT_EQ(diff.differences.size(), 3);
    EXPECT_EQ(diff.differences[0].right, nullptr);
    EXPECT_EQ(diff.differences[1].right->lws[0], 2);
    EXPECT_EQ(diff.differences[2].left, nullptr);
}

TEST(Compare, MergeTakesDifferentParametersAndSizes)
{
    const auto dot = [](const char* key, const char* name, bool verified = false) {
        return Row{.key = key, .parameters = {{name, std::int64_t{64}}}, .verified = verified};
    };
    Table first;
    Table second;
    first.put(dot("dot_1024", "WGS"));
    first.put(dot("dot_64", "WGS"));
    second.put(dot("dot_2048", "VW"));
    second.put(dot("dot_1024", "VW"));
    second.put(dot("dot_64", "WGS", true));
    Merge merge = mergeTables({&first, &second}, formatNamed("json"));
    ASSERT_EQ(merge.conflicts.size(), 1);
    merge.resolve(merge.conflicts[0], 1);
    EXPECT_EQ(merge.rows, (std::vector{dot("dot_1024", "VW"), dot("dot_64", "WGS", true), dot("dot_2048", "VW")}));
}

TEST(Check, Rows)
{
    CheckContext context;
    context.device = DeviceInfo{.name = "cpu", .driver = "3.1", .maxGroupSize = 256, .maxItemSizes = {256, 256, 4}};
    context.setKernels({{"k", "new", {10, 10, 1}}});
    EXPECT_EQ(
        kindsIn("a;4;0;1\na;1;1;1\nb;32;32;1\nc;1;1;8\nk_g76_MP2;4;2;1\nk;16;1;1\nk_g77_MP2;5;2;1\nz;0;0;0\n", context),
        "1:partial_zero:error 2:duplicate:warning 3:above_limit:error 4:above_limit:error "
        "5:non_uniform:warning 6:above_global:warning");

    Table table;
    table.put(measuredRow("k_midgard_MP2"));
    EXPECT_EQ(kindsIn(formatTable(table), context), "5:stale:warning");
    context.setKernels({{"k", "0123abcd"}});
    EXPECT_EQ(kindsIn(formatTable(table), context), "");
    context.device->driver = "4.0";
    EXPECT_EQ(kindsIn(formatTable(table), context), "5:stale:warning");
    context.device->name = "another";
    EXPECT_EQ(kindsIn(formatTable(table), context), "");
}

TEST(Check, Readers)
{
    EXPECT_EQ(kindsIn("a;4;2;1\r\n"), "");
    EXPECT_EQ(kindsIn("lws\na;4;2;1\n"), "1:acl_refuses:note");
    EXPECT_EQ(kindsIn("lws\na;4;2;1\n", {}, AclRelease{20, 11}), "1:acl_refuses:error");
    EXPECT_EQ(kindsIn("my_lws;4;2;1\n"), "1:acl_misreads:warning");
    EXPECT_EQ(kindsIn("a;4;2;1\n\n"), "2:blank:warning 2:acl_refuses:error 2:acl_refuses:error");
    EXPECT_EQ(kindsIn("a;4;2;1\nb;x;1;1\nc;-1;1;1\n"),
              "2:syntax:error 2:acl_misreads:error 2:acl_misreads:error 3:syntax:error");
}

TEST(Query, FiltersSortsAndGroups)
{
    const Table table =
        tableOf("gemm_f16_100_g76_MP12;4;1;1\ngemm_F32_20_g76_MP12;16;0;1\npool_f16_3_5th Gen_MP2;8;1;1\n");
    using Indices = std::vector<std::size_t>;
    EXPECT_EQ(selectRows(table, {"GEMM f32"}).indices, Indices{1});
    EXPECT_EQ(selectRows(table, {"type:f16 -gemm"}).indices, Indices{2});
    EXPECT_EQ(selectRows(table, {"x>4 x<16 target:'5th gen'"}).indices, Indices{2});
    EXPECT_EQ(selectRows(table, {.onlyFindings = true}).indices, Indices{1});
    EXPECT_EQ(selectRows(table, {.sortBy = Column::Dimensions}).indices, (Indices{2, 1, 0}));
    const auto grouped = selectRows(table, {.sortBy = Column::X, .descending = true, .groupBy = Column::DataType});
    EXPECT_EQ(grouped.indices, (Indices{2, 0, 1}));
    EXPECT_EQ(grouped.groups.at(0).count, 2);
    EXPECT_EQ(grouped.groups.at(1).value, "f32");
}

TEST(Clipboard, RowsSurviveASpreadsheet)
{
    const Row row{.key = "=1+\"1\"",
                  .lws = {4, 2, 1},
                  .wbsm = -1,
                  .parameters = {{"A", "x y"}},
                  .gws = {8, 8, 1},
                  .device = "@d"};
    const std::string text = formatBlock(blockOfRows({row}, formatNamed("json")));
    EXPECT_CONTAINS(text, "\n\"'=1+\"\"1\"\"\"\t4\t2\t1\t-1\t");
    EXPECT_EQ(rowsOfText(text), std::vector{row});
    EXPECT_EQ(rowsOfText("a;4;2;1\n"), (std::vector{Row{"a", {4, 2, 1}}}));
    EXPECT_EQ(rowsOfText("4\t2\t1\t0\n"), std::nullopt);
    EXPECT_CONTAINS(messageOf([] { rowsOfText("Key\tX\tY\tZ\na\t1\t1\n"); }), "pasted text:2: Z takes");
}
