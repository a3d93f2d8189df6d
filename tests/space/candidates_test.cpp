#include "engine/base/files.h"
#include "engine/base/text.h"
#include "tests/support/expect.h"
#include "tests/support/paths.h"
#include "tests/support/program.h"

#include <algorithm>

namespace ndtune::test {

TEST(CandidatesCommand, PrintsTheListsThatAclsOwnCodeGives)
{
    const Scratch scratch;
    const std::string golden = readText(sourcePath("tests/space/acl-candidates.txt"), 1U << 20U);
    std::size_t cases = 0;
    for (const auto line : splitLines(golden)) {
        if (line.empty() || line.starts_with('#'))
            continue;
        const auto words = split(line, " ");
        const std::vector<std::string> fields(words.begin(), words.end());
        std::vector<std::string> arguments{"candidates", "--gws",         fields[0], "--mode",
                                           fields[1],    "--acl-release", fields[2]};
        if (fields[3] == "1")
            arguments.emplace_back("--wbsm");
        const std::string list = runNdtune(arguments).out;
        EXPECT_EQ(std::to_string(std::count(list.begin(), list.end(), '\n')), fields[4]) << line;
        EXPECT_EQ(runProgram({"sha256sum", scratch.write("list", list)}).out.substr(0, 64), fields[5]) << line;
        ++cases;
    }
    EXPECT_EQ(cases, 117U);
}

TEST(CandidatesCommand, FollowsTheNewestRulesByDefault)
{
    EXPECT_EQ(runNdtune({"candidates", "--gws", "3", "--mode", "exhaustive"}).out, "1;1;1\n2;1;1\n3;1;1\n");
    EXPECT_EQ(runNdtune({"candidates", "--gws", "1", "--mode", "rapid", "--json"}).out,
              "{\"candidates\":[{\"lws\":[1,1,1],\"wbsm\":0}]}\n");
}

TEST(CandidatesCommand, RefusesNonsense)
{
    for (const char* gws : {"0", "8,0", "-4", "abc", "1,2,3,4", ""}) {
        const Finished finished = runNdtune({"candidates", "--gws", gws, "--mode", "normal"});
        EXPECT_EQ(finished.status, 2) << gws;
        EXPECT_CONTAINS(finished.err, "--gws");
    }
    EXPECT_EQ(runNdtune({"candidates", "--gws", "8", "--mode", "auto"}).status, 2);
    EXPECT_CONTAINS(runNdtune({"candidates", "--gws", "8", "--mode", "rapid", "--wbsm", "--acl-release", "20.11"}).err,
                    "21.02 or later");
}

} // namespace ndtune::test
