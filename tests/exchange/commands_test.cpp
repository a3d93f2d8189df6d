#include "engine/exchange/peerresults.h"
#include "engine/search/recordedspace.h"
#include "tests/support/expect.h"
#include "tests/support/program.h"

#include <algorithm>
#include <filesystem>

namespace ndtune::test {
namespace {

class ExchangeCommands : public testing::Test {
protected:
    /// Adds a full search of a small recorded space to the journal.
    void record(const std::string& name)
    {
        const auto space = m_scratch.write(name + ".csv", "TILE,status,times_ms\n1,ok,4\n2,ok,1\n4,build_error,\n");
        ASSERT_EQ(runNdtune({"tune", space, "--mode", "full", "--journal", m_scratch.path("journal")}).status, 0);
    }

    Finished exportTo(const std::string& format, const std::string& out, std::vector<std::string> more = {},
                      const std::string& input = "journal") const
    {
        more.insert(more.begin(), {"export", m_scratch.path(input), "--to", format, "--out", m_scratch.path(out)});
        return runNdtune(more);
    }

    std::ptrdiff_t filesIn(const std::string& folder) const
    {
        return std::distance(std::filesystem::directory_iterator(m_scratch.path(folder)), {});
    }

    Scratch m_scratch;
};

TEST_F(ExchangeCommands, EveryFormatKeepsTheWinner)
{
    record("tiles");
    for (const char* format : {"clblast", "kernel-tuner", "t4"}) {
        ASSERT_EQ(exportTo(format, "out.json").status, 0) << format;
        EXPECT_CONTAINS(toString(readPeerResults(m_scratch.path("out.json")).runs.at(0).run.result->best), "TILE=2");
    }
    ASSERT_EQ(exportTo("header", "tuning.h", {"--prefix", "mine"}).status, 0);
    EXPECT_CONTAINS(m_scratch.read("tuning.h"), "mine_find");
    EXPECT_CONTAINS(m_scratch.read("tuning.h"), "TILE");

    // Another tuner's file is as good an input as a journal.
    ASSERT_EQ(exportTo("csv", "out.csv", {}, "out.json").status, 0);
    const RecordedSpace recorded = readRecordedSpace(m_scratch.path("out.csv"));
    ASSERT_EQ(recorded.entries.size(), 3U);
    EXPECT_EQ(std::ranges::count(recorded.entries, Status::BuildError, &RecordedSpace::Entry::status), 1);
}

TEST_F(ExchangeCommands, SeveralRunsGetAFileEach)
{
    record("first");
    record("second");
    ASSERT_EQ(exportTo("t4", "all").status, 0);
    EXPECT_EQ(filesIn("all"), 2);
    EXPECT_CONTAINS(exportTo("t4", "all/run.json").out, "all/run_second");
    ASSERT_EQ(exportTo("t4", "one.json", {"--key", "second"}).status, 0);
    EXPECT_CONTAINS(m_scratch.read("one.json"), "second");
    EXPECT_CONTAINS(exportTo("t4", "none.json", {"--key", "third"}).err, "no run matches");
}

TEST_F(ExchangeCommands, AKeyCannotNameAnotherFolder)
{
    m_scratch.write("cache.json",
                    R"({"kernel_name": "../up", "tune_params_keys": ["a"], "cache": {"1": {"a": 1, "time": 1}}})");
    ASSERT_EQ(exportTo("csv", "out/", {}, "cache.json").status, 0);
    EXPECT_EQ(filesIn("out"), 1);
}

TEST_F(ExchangeCommands, ARefusalWritesNothing)
{
    record("tiles");
    const std::string journal = m_scratch.read("journal");
    EXPECT_EQ(exportTo("csv", "journal").status, 2);
    EXPECT_EQ(exportTo("gemm-tuner", "gemm").status, 2);
    EXPECT_EQ(exportTo("csv", "out.csv", {}, "absent").status, 2);
    EXPECT_EQ(exportTo("csv", "absent/out.csv").status, 1);
    EXPECT_EQ(m_scratch.read("journal"), journal);
    EXPECT_EQ(filesIn(""), 2);
}

TEST_F(ExchangeCommands, TunesAT1ProblemAgainstItsReference)
{
    m_scratch.write("add.cl", R"(
        #if BLOCK == 16
        #error this size does not build
        #endif
        kernel void add(global const float* a, global float* sum, float term)
        {
            const int i = get_global_id(0);
            sum[i] = 2 * a[i] + term + (BLOCK == 8 && i == 60) + (get_local_size(0) != BLOCK);
        })");
    const auto problem = [&](const std::string& language, const std::string& term) {
        return m_scratch.write("add.t1", R"({"ConfigurationSpace": {
            "TuningParameters": [{"Name": "BLOCK", "Type": "uint", "Values": "[2 ** i for i in range(6)]"}],
            "Conditions": [{"Parameters": ["BLOCK"], "Expression": "2 < BLOCK <= 16"}]},
          "KernelSpecification": {"Language": ")" +
                                             language + R"(", "KernelName": "add", "KernelFile": "add.cl",
            "GlobalSizeType": "CUDA", "GlobalSize": {"X": "64 // BLOCK"}, "LocalSize": {"X": "BLOCK"},
            "Arguments": [{"Name": "a", "Type": "float", "Size": 64, "MemoryType": "Vector", "FillType": "Generator", "DataSource": "i / 2"},
                          {"Name": "sum", "Type": "float", "Size": 64, "MemoryType": "Vector"},
                          {"Type": "float", "MemoryType": "Scalar", "FillValue": )" +
                                             term + R"(}],
            "ReferenceArguments": [{"Name": "right", "TargetName": "sum", "FillType": "Generator", "DataSource": "i + 3",
                                    "ValidationThreshold": 0.1}]}})");
    };
    const Finished tuned =
        runNdtune({"tune", problem("OpenCL", "3"), "--mode", "full", "--journal", m_scratch.path("journal")});
    ASSERT_EQ(tuned.status, 0) << tuned.err;
    std::map<std::string, Status> statuses;
    const JournalContent journal = readJournal(m_scratch.path("journal"));
    for (const Trial& trial : journal.runs.at(0).run.trials())
        statuses[toString(trial.configuration)] = trial.status;
    EXPECT_EQ(statuses, (decltype(statuses){
                            {"BLOCK=4", Status::Ok}, {"BLOCK=8", Status::Wrong}, {"BLOCK=16", Status::BuildError}}));

    const Finished wrong = runNdtune({"tune", problem("OpenCL", "3.5")});
    EXPECT_EQ(wrong.status, 1);
    EXPECT_CONTAINS(wrong.out + wrong.err, "differ from the formula");
    const Finished cuda = runNdtune({"tune", problem("CUDA", "3")});
    EXPECT_EQ(cuda.status, 2);
    EXPECT_CONTAINS(cuda.err, "'CUDA'");
}

} // namespace
} // namespace ndtune::test
