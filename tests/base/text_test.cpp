#include "engine/base/aclrelease.h"
#include "engine/base/alignment.h"
#include "engine/base/figuretext.h"
#include "engine/base/format.h"
#include "engine/base/shellwords.h"
#include "engine/base/size3.h"
#include "engine/base/text.h"
#include "tests/support/expect.h"

#include <rapidcheck/gtest.h>

namespace ndtune {

using Words = std::vector<std::string>;

TEST(Text, SplitsEveryKindOfLineEnd)
{
    EXPECT_EQ(splitLines("a\r\nb\rc\n\nd"), (std::vector<std::string_view>{"a", "b", "c", "", "d"}));
}

TEST(Text, ReadsOnlyWholeNumbers)
{
    EXPECT_EQ(parseInteger("+4"), 4);
    for (const char* text : {"", "4x", "2.9", "+-1", "99999999999999999999"})
        EXPECT_FALSE(parseInteger(text)) << text;
    EXPECT_FALSE(parseReal("nan"));
}

TEST(Text, EscapesTerminalCommands)
{
    EXPECT_EQ(inQuotes("a\x1b[2J\nb"), "'a\\x1b[2J b'");
}

TEST(Format, PicksUnits)
{
    EXPECT_EQ(formatMilliseconds(0.01236), "12.4 us");
    EXPECT_EQ(formatMilliseconds(0.9999), "1.00 ms");
    EXPECT_EQ(formatBytes(3 << 20), "3.00 MiB");
    EXPECT_EQ(formatRatio(1.004), "1.004");
    EXPECT_EQ(formatRatio(1.254), "1.25");
}

TEST(Size, ReadsShortAndBracedForms)
{
    EXPECT_EQ(parseSize("16"), (Size3{16, 1, 1}));
    EXPECT_EQ(parseSize("{8, 4,2}"), (Size3{8, 4, 2}));
    EXPECT_EQ(parseSize("0"), driverChoice);
    for (const char* text : {"", "1,2,3,4", "-1", "4,,2", "a"})
        EXPECT_FALSE(parseSize(text)) << text;
}

TEST(AclRelease, OrdersBothNumberingSchemes)
{
    EXPECT_LT(parseAclRelease("v23.02.1"), parseAclRelease("23.05"));
    EXPECT_LT(parseAclRelease("25.01"), parseAclRelease("52.3.0"));
    EXPECT_CONTAINS(test::messageOf([] { parseAclRelease("new"); }), "20.11");
}

TEST(ShellWords, FollowQuotingAndExpandNothing)
{
    EXPECT_EQ(splitShellWords(R"(ssh  'a b' "c \"$d" e\ f '' *)"), (Words{"ssh", "a b", "c \"$d", "e f", "", "*"}));
    EXPECT_CONTAINS(test::messageOf([] { splitShellWords("ssh 'board"); }), "quote");
}

RC_GTEST_PROP(ShellWords, SurviveJoiningAndSplitting, (const Words& words))
{
    RC_ASSERT(splitShellWords(joinShellWords(words)) == words);
}

TEST(Text, AlignsColumnsByCharacters)
{
    EXPECT_EQ(alignColumns({{"\xc3\xa9\xc3\xa9", "1", ""}, {"abc", "2"}}), (Words{"\xc3\xa9\xc3\xa9   1", "abc  2"}));
}

} // namespace ndtune
