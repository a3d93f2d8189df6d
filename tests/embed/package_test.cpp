#include "engine/base/files.h"
#include "engine/table/tablefile.h"
#include "tests/support/expect.h"
#include "tests/support/paths.h"
#include "tests/support/program.h"

using namespace ndtune;
using namespace ndtune::test;

namespace {

std::string manualsExample()
{
    const std::string page = readText(sourcePath("resources/manual/library.md"), 1 << 20);
    const auto start = page.find("```cpp\n") + 7;
    return page.substr(start, page.find("```", start) - start);
}

testing::AssertionResult cmake(std::vector<std::string> arguments)
{
    arguments.insert(arguments.begin(), NDTUNE_CMAKE);
    const auto run = runProgram(arguments);
    return run.status == 0 ? testing::AssertionSuccess() : testing::AssertionFailure() << run.out << run.err;
}

testing::AssertionResult configure(const Scratch& folder, const std::string& whereNDTuneIs)
{
    const std::string sanitizers = NDTUNE_SANITIZE;
    return cmake({"-S", sourcePath("tests/embed/consumer"), "-B", folder.path("build"), whereNDTuneIs,
                  std::string("-DCMAKE_CXX_COMPILER=") + NDTUNE_CXX,
                  "-DCMAKE_CXX_FLAGS=" + (sanitizers.empty() ? "" : "-fsanitize=" + sanitizers),
                  "-DAPP_SOURCE=" + folder.write("app.cpp", manualsExample())});
}

void expectExampleRuns(const Scratch& folder, const std::string& whereNDTuneIs)
{
    ASSERT_TRUE(configure(folder, whereNDTuneIs));
    ASSERT_TRUE(cmake({"--build", folder.path("build"), "--parallel", "2"}));

    const auto run = [&] { return runProgram({NDTUNE_CMAKE, "-E", "chdir", folder.path(), folder.path("build/app")}); };
    const auto first = run();
    EXPECT_EQ(first.out, "8\n") << first.err;
    EXPECT_CONTAINS(first.err, "global size {256,128,1}");
    EXPECT_TRUE(readTable(folder.path("tuned.json")).rowsInEffect().at(0).verified);
    const auto second = run();
    EXPECT_EQ(second.out, "8\n");
    EXPECT_LACKS(second.err, "global size");
}

} // namespace

TEST(EmbedPackage, TheManualsExampleRunsAgainstAnInstallation)
{
    const Scratch folder;
    ASSERT_TRUE(cmake({"--install", std::string(NDTUNE_BINARY_DIR) + "/engine/embed", "--component", "dev", "--prefix",
                       folder.path("usr")}));
    expectExampleRuns(folder, "-DCMAKE_PREFIX_PATH=" + folder.path("usr"));
}

TEST(EmbedPackage, TheManualsExampleRunsWithFetchContent)
{
    if (runProgram({"test", "-e", sourcePath(".git")}).status != 0)
        GTEST_SKIP() << "needs a git checkout";
    expectExampleRuns(Scratch(), "-DNDTUNE_REPOSITORY=file://" + sourcePath(""));
}
