#include "engine/exchange/valuelist.h"

#include "tests/support/expect.h"
#include "tests/support/paths.h"
#include "tests/support/scratch.h"

namespace ndtune::test {
namespace {

ValueList listOf(const std::string& content)
{
    const Scratch scratch;
    return readValueList(scratch.write("list.csv", content), {"m0", "n0", "k0"}, {"m0", "n0", "k0", "strategy"});
}

std::string textOf(const ValueList& list)
{
    std::string text;
    for (const auto& row : list.rows) {
        for (const auto& [name, value] : row.values)
            text += name + "=" + value + " ";
    }
    return text;
}

TEST(ValueList, ReadsFilesAsPeopleSaveThem)
{
    // ACL's own script drops the first of these rows, because it ends in two digits.
    for (const char* content :
         {"4,4,16\n1,2,3\n", "\xef\xbb\xbfm0;n0;k0\r\n4;4;16\r\n;;\r\n1;2;3", "K0\tM0\tN0\n16\t4\t4\n3\t1\t2\n",
          "# tiles\n\"4\", \"4\", \"16\",\n\n1 2  3 # small\n", "My tiles,,\nm0,n0,k0\n4,4,16\nm0,n0,k0\n1,2,3\n"})
        EXPECT_EQ(textOf(listOf(content)), "k0=16 m0=4 n0=4 k0=3 m0=1 n0=2 ") << content;
    EXPECT_EQ(textOf(listOf("strategy\nnative\n")), "strategy=native ");
}

TEST(ValueList, DropsNoRowSilently)
{
    const ValueList list = listOf("tiles\n4,4\n2,True\n4,4\n");
    EXPECT_EQ(textOf(list), "m0=4 n0=4 m0=2 n0=true ");
    ASSERT_EQ(list.notes.size(), 3U);
    EXPECT_CONTAINS(list.notes[0], "list.csv:1: taken as a title");
    EXPECT_CONTAINS(list.notes[1], "list.csv:2: the rows give no k0");
    EXPECT_CONTAINS(list.notes[2], "list.csv:4: the row repeats line 2");

    EXPECT_EQ(textOf(listOf("#N/A,2,3\n")), "k0=3 m0=#N/A n0=2 ");

    const auto message = [](const std::string& content) { return messageOf([&] { listOf(content); }); };
    EXPECT_CONTAINS(message("1,2,3\n1,2\n"), "list.csv:2: this row has 2 values");
    EXPECT_CONTAINS(message("1,2,3,4\n"), "list.csv:1: this row has 4 values");
    EXPECT_CONTAINS(message("1,,3\n"), "no value for n0");
    EXPECT_CONTAINS(message("1;2;1.000\n"), "ambiguous");
    EXPECT_CONTAINS(message("m0,width\n1,2\n"), "the column 'width' is not one of");
    EXPECT_CONTAINS(message("m0,n0,k0\n"), "has no rows");
}

TEST(ValueList, ReadsEveryShapeOfAcl)
{
    SKIP_WITHOUT_SHARED("acl/gemm-shapes.csv");
    const ValueList list = readValueList(sharedPath("acl/gemm-shapes.csv"), {"M", "N", "K", "B"}, {});
    EXPECT_EQ(list.rows.size(), 45U);
    EXPECT_TRUE(list.notes.empty());
}

TEST(ValueList, ReadsWhatDataFramesAndJoinedFilesLeave)
{
    for (const char* content : {",m0,n0,k0\n0,4,4,16\n1,1,2,3\n", "Tiles of ResNet 50,,\nm0,n0,k0\n4,4,16\n1,2,3\n",
                                "\xef\xbb\xbf"
                                "4,4,16\xc2\xa0\n\xef\xbb\xbf"
                                "1,2,3\n",
                                "\"# small, square\",,\n4,4,16\n1,2,3\n"})
        EXPECT_EQ(textOf(listOf(content)), "k0=16 m0=4 n0=4 k0=3 m0=1 n0=2 ") << content;
    EXPECT_EQ(textOf(listOf("a,b,c\n")), "k0=c m0=a n0=b ");
}

TEST(ValueList, CountsTheRepeatsThatItDoesNotName)
{
    std::string content;
    for (int row = 0; row < 151; ++row)
        content += "1,2,3\n";
    const ValueList list = listOf(content);
    ASSERT_EQ(list.notes.size(), 101U);
    EXPECT_CONTAINS(list.notes.back(), "50 more lines");
}

} // namespace
} // namespace ndtune::test
