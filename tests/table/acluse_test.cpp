#include "engine/table/cells.h"
#include "engine/table/devices.h"
#include "engine/table/filecheck.h"
#include "engine/table/links.h"
#include "engine/table/tablefile.h"
#include "tests/support/expect.h"
#include "tests/support/program.h"
#include "tests/table/tables.h"

using namespace ndtune;
using namespace ndtune::test;

TEST(AclKeys, ARowThatAclNeverLooksUpIsCalledThat)
{
    const auto findingFor = [](const std::string& key) {
        const auto findings = checkTableFile(key + ";4;2;1\n", "t.csv", {}).findings;
        return findings.empty() ? "" : findings[0].kind + ": " + findings[0].message;
    };
    EXPECT_CONTAINS(findingFor("relu_64x8x1_s1a2b3c4d5e6f_midgard_MP2"),
                    "never_looked_up: ACL will never look this row up");
    EXPECT_CONTAINS(findingFor("relu_f32_8_G720_MP7"), "calls that GPU 'g720'");
    EXPECT_CONTAINS(findingFor("relu_f32_8_g925_MP12"), "calls that GPU '5th Gen'");
    EXPECT_CONTAINS(findingFor("relu_f32_8_t860_MP4"), "calls that GPU 'midgard'");
    for (const char* target : {"g720", "5th Gen", "fifthgen", "valhall", "g78ae", "tbox", "t800", ""})
        EXPECT_EQ(findingFor(std::string("relu_f32_8_") + target + "_MP2"), "") << target;

    const Scratch folder;
    EXPECT_CONTAINS(putRows(folder.path("t.csv"), {{"relu_64x8x1_s1a2b3c4d5e6f_midgard_MP2"}}),
                    "ACL will never look up 1 row");
    EXPECT_CONTAINS(retarget(tableOf("k_g76_MP12;4;2;1\n"), "g76_MP12", "g925_MP12").summary(), "never look them up");
}

TEST(AclKeys, AKeyThatWouldMarkItsFileAsUtf16IsRefused)
{
    EXPECT_CONTAINS(messageOf([] { tableOf("a;1;1;1\n\xff\xfek;6;2;1\n"); }), "starts with the mark of UTF-16");
}

TEST(AclText, OtherDataIsNotATable)
{
    const Scratch folder;
    for (const char* text : {"1,8984,640,1\n1,420,392,1\n", "M;N;K;B\n1;8984;640;1\n", "1;8;6;1\n2;4;3;1\n",
                             "layer,M,N,K\nfc,1,420,392\n"}) {
        const Finished checked = runNdtune({"table", "check", folder.write("shapes.csv", text)});
        EXPECT_EQ(checked.status, 2) << text;
        EXPECT_CONTAINS(checked.err, "is not a tuning table");
        EXPECT_LACKS(checked.out + checked.err, "convert");
    }
}

TEST(AclText, ScientificNotationReadsWhereItShowsEveryDigit)
{
    EXPECT_EQ(brief(tableOf("a;4E+00;1,60E+01;1.28e2\n")), "a=4,16,128");
    for (const char* cell : {"1.02E+03", "4.5E+00", "4E-01", "E+00", "4E", "1E+400"})
        EXPECT_FALSE(parseCellInteger(cell)) << cell;
}

TEST(Links, RankRowsAndWarnOfSizesThatAclDrops)
{
    const Scratch folder;
    const std::string path = folder.write("t.csv", "idle;1;1;1\nsmall;4;1;1\nbig;8;8;1\n");
    saveLinks(path, {.command = "./net",
                     .rows = {{"idle", {}},
                              {"small", {{"relu", {64, 1, 1}, 1, 0.1, 256}, {"relu", {2, 1, 1}, 2, 0.05, 256}}},
                              {"big", {{"gemm", {64, 64, 1}, 1, 0.8, 128}}}}});
    const std::string shown = runNdtune({"table", "show", path}).out;
    EXPECT_LT(shown.find("big"), shown.find("small"));
    EXPECT_CONTAINS(shown, "15.00");
    EXPECT_CONTAINS(shown, "relu 64x1x1, relu 2x1x1 (2 times)");
    EXPECT_CONTAINS(shown, "never used");
    EXPECT_LACKS(runNdtune({"table", "show", path, "--filter", "share>50"}).out, "small");

    const std::string checked = runNdtune({"table", "check", path}).out;
    EXPECT_CONTAINS(checked, "t.csv:1: note: the linked program never uses this row");
    EXPECT_CONTAINS(checked, "t.csv:2: warning: {4,1,1} exceeds the global size {2,1,1} of relu, so ACL drops");
    EXPECT_LACKS(checked, "convert");
    EXPECT_CONTAINS(runNdtune({"table", "set", path, "big", "16,16"}).err, "256 work-items, and gemm allows 128");

    folder.write("t.csv.links.json", R"({"format": "ndtune-links", "version": 2})");
    const Finished damaged = runNdtune({"table", "show", path});
    EXPECT_EQ(damaged.status, 0);
    EXPECT_CONTAINS(damaged.err, "has version 2");
}
