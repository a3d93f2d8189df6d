#include "engine/base/json.h"
#include "engine/table/links.h"
#include "engine/table/tablefile.h"
#include "tests/support/expect.h"
#include "tests/support/program.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

using namespace ndtune;
using namespace ndtune::test;

/// The real library on Intel's runtime. It takes over a minute, most of it in ACL's own kernel builds.
TEST(RealAcl, LoadsWhatWeWriteLaunchesItAndGivesTheSameTensor)
{
    const char* prepared = std::getenv("NDTUNE_ACL");
    if (!prepared || !std::filesystem::exists(std::string(prepared) + "/network"))
        GTEST_SKIP()
            << "NDTUNE_ACL does not name a folder that tests/acl/real/prepare has filled: it needs Debian 13's "
               "libarm-compute-dev and conda-forge's intel-opencl-rt";
    const std::string root = prepared;
    const std::string network = root + "/network";
    const std::vector<std::string> environment{"OCL_ICD_VENDORS=" + root + "/icd",
                                               "LD_LIBRARY_PATH=" + root + "/intel/lib"};
    const Scratch folder;
    const std::string path = folder.path("network.csv");

    // ACL makes the keys. Single work-items then leave something to gain on any machine.
    const Finished before = runProgram({network, path, "rapid"}, environment);
    ASSERT_EQ(before.status, 0) << before.err;
    updateTable(path, [](Table& table) {
        for (const Row& row : table.rowsInEffect())
            table.put({row.key, {1, 1, 1}});
    });
    const std::size_t rowCount = readTable(path).size();
    ASSERT_GE(rowCount, 12U);

    const Finished optimized = runNdtune({"optimize", "--acl-table", path, "--json", "--kernel", "activation*",
                                          "--kernel", "gemm_mm*_64_32_*", "--", network, "{table}"},
                                         environment);
    ASSERT_EQ(optimized.status, 0) << optimized.err;
    EXPECT_EQ(parseJson(optimized.out, "output")["same_output"], true);
    const Table table = readTable(path);
    const auto links = readLinks(path);
    ASSERT_EQ(table.size(), rowCount);
    ASSERT_TRUE(links);
    EXPECT_TRUE(std::ranges::any_of(table.rowsInEffect(), [](const Row& row) { return volume(row.lws) != 1; }))
        << optimized.out;

    const std::string report = folder.path("report.json");
    const Finished after = runNdtune(
        {"capture", "--out", folder.path("capture"), "--kernel", "none", "--report", report, "--", network, path},
        environment);
    EXPECT_EQ(after.out, before.out);
    const Json launches = parseJson(folder.read("report.json"), report)["launches"];
    for (const Row& row : table.rowsInEffect()) {
        EXPECT_FALSE(links->launchesOf(row.key)->empty()) << row.key;
        for (const RowLaunch& linked : *links->launchesOf(row.key)) {
            EXPECT_TRUE(std::any_of(launches.begin(), launches.end(), [&](const Json& launch) {
                return launch["kernel"] == linked.kernel && sizeFromJson(launch["gws"]) == linked.gws &&
                       sizeFromJson(launch["lws"]) == row.lws;
            })) << row.key;
        }
    }
}
