// What each release stored, and programs that were written against it, must keep working.

#include "engine/base/files.h"
#include "engine/base/installation.h"
#include "engine/base/json.h"
#include "engine/search/journal.h"
#include "engine/table/tablefile.h"
#include "tests/support/expect.h"
#include "tests/support/paths.h"
#include "tests/support/program.h"

#include <nlohmann/json.hpp>

#include <filesystem>

namespace ndtune::test {
namespace {

namespace fs = std::filesystem;

class Released : public testing::TestWithParam<const char*> {
protected:
    void SetUp() override
    {
        const std::string folder = std::string("released/") + GetParam();
        SKIP_WITHOUT_SHARED(folder);
        for (const auto& entry : fs::recursive_directory_iterator(sharedPath(folder))) {
            if (entry.is_regular_file())
                m_copy.write(entry.path().lexically_relative(sharedPath(folder)), readFile(entry.path(), 1 << 20));
        }
    }

    Finished runThere(std::vector<std::string> command) const
    {
        command.insert(command.begin(), {"env", "-C", m_copy.path()});
        return runProgram(command);
    }

    Json tune(std::vector<std::string> arguments) const
    {
        arguments.insert(arguments.begin(), {installedPath("bin/ndtune"), "tune", "--json", "--max-launches", "12"});
        const Finished run = runThere(arguments);
        EXPECT_EQ(run.status, 0) << run.err;
        return Json::parse(run.out).at("results").at(0);
    }

    std::string program(const std::string& name) const
    {
        return installedPath("tests/bin/released_" + name + "_") + GetParam();
    }

    /// Gives the released rows this machine's device, and leaves their config ids and hashes as they are.
    void moveTableToThisDevice() const
    {
        tune({"scale.toml", "--journal", "here.jsonl"});
        const RunInfo here = readJournal(m_copy.path("here.jsonl")).runs.at(0).run.info;
        Json table = Json::parse(m_copy.read("table.json"));
        for (Json& row : table.at("rows")) {
            const auto old = row.at("key").get<std::string>();
            row["key"] = old.substr(0, old.rfind("_MP")) + here.key.substr(here.key.rfind("_MP"));
            row["device"] = here.device.name;
            row["driver"] = here.device.driver;
        }
        m_copy.write("table.json", table.dump());
    }

    Scratch m_copy;
};

TEST_P(Released, AProblemsRowStillServesIt)
{
    moveTableToThisDevice();
    EXPECT_EQ(tune({"scale.toml", "--table", "table.json"}).at("verdict"), "from_table");
    EXPECT_EQ(tune({"scale.toml", "--set", "width=128", "--table", "table.json"}).at("verdict"), "from_table");
}

TEST_P(Released, ACaptureIsTunedAndItsRowStillServesIt)
{
    const Json result = tune({"capture"});
    EXPECT_TRUE(result.at("verdict") == "faster" || result.at("verdict") == "no_gain" ||
                result.at("reason") == "too_noisy")
        << result;
    EXPECT_EQ(result.at("reference"), "captured");
    moveTableToThisDevice();
    EXPECT_EQ(tune({"capture", "--table", "table.json"}).at("verdict"), "from_table");
}

TEST_P(Released, ARowStillReachesItsProgram)
{
    moveTableToThisDevice();
    const Finished run =
        runThere({installedPath("bin/ndtune"), "apply", "--table", "table.json", "--", program("app"), "32", "16"});
    EXPECT_EQ(run.out, runThere({program("app"), "32", "16"}).out);
    EXPECT_CONTAINS(run.err, "1 row applied");
}

TEST_P(Released, AJournalOpensWhole)
{
    const std::string text = m_copy.read("runs.jsonl");
    const JournalContent content = readJournal(m_copy.path("runs.jsonl"));
    EXPECT_TRUE(content.warnings.empty());
    std::size_t records = 1;
    for (const JournalledRun& each : content.runs) {
        EXPECT_TRUE(each.run.result);
        records += 2 + each.measurements.size();
    }
    EXPECT_EQ(records, std::ranges::count(text, '\n'));
}

TEST_P(Released, ATableIsSavedAsItWas)
{
    saveTable(m_copy.path("again.json"), readTable(m_copy.path("table.json")));
    EXPECT_EQ(m_copy.read("again.json"), m_copy.read("table.json"));
}

TEST_P(Released, ARecordedSpaceIsSearched)
{
    EXPECT_EQ(tune({"space.csv"}).at("baseline").at("parameters").at("ROWS"), 1);
}

TEST_P(Released, AProgramThatUsesTheLibraryRuns)
{
    const Finished run = runThere({program("embed")});
    EXPECT_EQ(run.out, "8\n") << run.err;
}

INSTANTIATE_TEST_SUITE_P(Releases, Released, testing::Values("c756708"));

} // namespace
} // namespace ndtune::test
