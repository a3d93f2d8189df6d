#include "engine/base/files.h"
#include "engine/base/json.h"
#include "engine/table/edits.h"
#include "engine/table/tablefile.h"
#include "tests/support/expect.h"
#include "tests/support/paths.h"
#include "tests/support/program.h"
#include "tests/table/tables.h"

#include <nlohmann/json.hpp>
#include <rapidcheck/gtest.h>

#include <cstdlib>
#include <filesystem>

using namespace ndtune;
using namespace ndtune::test;

namespace {

const char* const twoDeviceCache = R"({"backends": [
  {"device": "Mali-G78",
   "binaries": [{"code": [1, 0, -2, 3], "program": "conv", "options": "-DA", "md5": "c1"},
                {"code": [9], "program": "pool", "kernel": "", "options": "-DB", "md5": "p1"}],
   "tunings": [{"name": "conv_c4", "gws": [64, 30], "lws": [8, 4], "microseconds": 822, "program": "conv", "md5": "c1"},
               {"name": "conv_c4", "gws": [128, 30], "lws": [0, 0], "program": "conv", "md5": "c1"},
               {"name": "pool", "gws": [4, 8, 17], "lws": [1, 16, 4, 1], "microseconds": 4, "program": "pool", "md5": "p1"}],
   "gemms": [{"shape": [1, 2, 3, 4, 5, 6, 7], "parameters": [16, 2], "md5": "g1"}],
   "driver": "r32"},
  {"device": "Adreno 740", "binaries": [],
   "tunings": [{"name": "conv_c4", "gws": [64, 30], "lws": [2, 2], "microseconds": 5, "program": "conv", "md5": "c1"}]}],
 "operators": [{"name": "op", "type": -3, "inputs": [{"shape": [1, -1]}], "outputs": [{}]}]})";

/// flatc makes the caches and reads them back, so no code of ours is on either side.
class MnnCache : public testing::Test {
protected:
    std::string make(const std::string& name, const std::string& json, const std::string& root = "Cache")
    {
        flatc({"--binary", "--root-type", root, m_schema, folder.write(name + ".json", json)});
        return folder.path(name + ".bin");
    }

    Json dump(const std::string& path, const std::string& root = "Cache")
    {
        flatc({"--json", "--raw-binary", "--strict-json", "--root-type", root, m_schema, "--", path});
        return parseJson(folder.read(std::filesystem::path(path).stem().string() + ".json"), path);
    }

    void flatc(std::vector<std::string> words)
    {
        words.insert(words.begin(), {"/usr/bin/env", "flatc", "-o", folder.path("")});
        const Finished run = runProgram(words);
        ASSERT_EQ(run.status, 0) << run.out << run.err;
    }

    static Finished table(std::vector<std::string> words)
    {
        words.insert(words.begin(), "table");
        return runNdtune(words);
    }

    Scratch folder;
    std::string m_schema = sourcePath("resources/schemas/mnncache.fbs");
};

} // namespace

TEST_F(MnnCache, EachKeyNamesOneRow)
{
    const Finished shown = table({"show", make("a", twoDeviceCache), "--json"});
    const Json json = parseJson(shown.out, "show");
    std::string rows;
    for (const Json& row : json["rows"])
        rows += row["key"].get<std::string>() + dumpJson(row["lws"]) + " ";
    EXPECT_EQ(json["dialect"], "mnn");
    EXPECT_EQ(rows, "conv_c4_global_64_30@Mali-G78[8,4,1] conv_c4_global_128_30[0,0,0] pool_global_4_8_17[1,16,4] "
                    "conv_c4_global_64_30@Adreno 740[2,2,1] ");
    EXPECT_EQ(json["rows"][0]["time_ms"], 0.822);
}

TEST_F(MnnCache, AnEditChangesOnlyItsRow)
{
    const std::string path = make("a", twoDeviceCache);
    Json expected = dump(path);
    EXPECT_EQ(table({"set", path, "conv_c4_global_64_30@Mali-G78", "16,2"}).status, 0);
    EXPECT_EQ(table({"set", path, "pool_global_4_8_17", "0,0,0"}).status, 0);
    EXPECT_EQ(table({"remove", path, "conv_c4_global_128_30"}).status, 0);
    Json& tunings = expected["backends"][0]["tunings"];
    tunings[0]["lws"] = {16, 2};
    tunings[2]["lws"] = {0, 0, 0, 1};
    tunings.erase(1);
    EXPECT_EQ(dump(path), expected);

    EXPECT_EQ(table({"set", path, "pool_global_8_8_8", "2,2,2"}).status, 0);
    EXPECT_EQ(dumpJson(dump(path)["backends"][0]["tunings"][2]),
              R"({"name":"pool","gws":[8,8,8],"lws":[2,2,2,1],"microseconds":4,"program":"pool","md5":"p1"})");
}

TEST_F(MnnCache, WhatMnnCouldNotUseIsRefused)
{
    const std::string path = make("a", twoDeviceCache);
    const std::string before = folder.read("a.bin");
    EXPECT_CONTAINS(table({"set", path, "conv_c4_global_128_30", "2,2,2"}).err, "has 2 dimensions");
    EXPECT_CONTAINS(table({"set", path, "conv_c4_global_64_30", "2,2"}).err, "choose one with --device");
    EXPECT_CONTAINS(table({"set", path, "other_global_4_4", "2,2"}).err, "md5");
    EXPECT_CONTAINS(runNdtune({"tune", "sobel3x3", "--table", path}).err, "would never look up");
    EXPECT_EQ(folder.read("a.bin"), before);
}

TEST_F(MnnCache, OlderLayoutsKeepTheirSlots)
{
    const std::string lists = R"("binaries": [{"code": [1, 2], "program": "conv", "options": "-DA"}],
        "tunings": [{"name": "k", "gws": [64, 30], "lws": [8, 4], "microseconds": 7}],
        "gemms": [{"shape": [1, 2], "parameters": [3]}], "presets": [{"name": "p", "value": 2}])";
    const std::string operators = R"("operators": [{"name": "op", "type": 1}])";
    for (const auto& [root, json, pointer, releases] : std::vector<std::array<std::string, 4>>{
             {"FlatCache", "{" + lists + "," + operators + "}", "/tunings/0/lws", "3.1.2 and older"},
             {"VersionedCache",
              R"({"backends": [{"version": "3.2.0", "device": "G", )" + lists + "}]," + operators + "}",
              "/backends/0/tunings/0/lws", "3.1.3 to 3.2.0"}}) {
        const std::string path = make(root, json, root);
        Json expected = dump(path, root);
        expected[Json::json_pointer(pointer)] = {4, 1};
        EXPECT_CONTAINS(table({"set", path, "k_global_64_30", "4,1"}).out, releases);
        EXPECT_EQ(dump(path, root), expected);
        EXPECT_CONTAINS(table({"merge", path, make("new", twoDeviceCache), "--out", folder.path("m")}).err,
                        "cannot be joined");
    }
}

TEST_F(MnnCache, MergeJoinsRowsAndAllElse)
{
    const std::string other = make("b", R"({"backends": [{"device": "Mali-G78", "driver": "r32",
        "binaries": [{"code": [7], "program": "add", "options": "-DC", "md5": "a1"}],
        "tunings": [{"name": "add", "gws": [5, 5], "lws": [1, 1], "program": "add", "md5": "a1"},
                    {"name": "pool", "gws": [4, 8, 17], "lws": [2, 2, 2, 1], "microseconds": 3, "program": "pool", "md5": "p1"}],
        "gemms": [{"shape": [9, 2, 3, 4, 5, 6, 7], "parameters": [8, 8], "md5": "g1"}]}]})");
    const std::string first = make("a", twoDeviceCache);
    const std::string out = folder.path("m.cache");
    EXPECT_EQ(table({"merge", first, other, "--out", out}).status, 1);
    EXPECT_FALSE(std::filesystem::exists(out));
    ASSERT_EQ(table({"merge", first, other, "--out", out, "--prefer", "last"}).status, 0);
    const Json merged = dump(out);
    const Json& mali = merged["backends"][0];
    EXPECT_EQ(mali["binaries"].size(), 3U);
    EXPECT_EQ(mali["gemms"].size(), 2U);
    EXPECT_EQ(mali["tunings"].size(), 4U);
    EXPECT_EQ(mali["tunings"][2], dump(other)["backends"][0]["tunings"][1]);
    EXPECT_EQ(merged["backends"][1], dump(first)["backends"][1]);
    EXPECT_EQ(merged["operators"].size(), 1U);

    const Finished diff = table({"diff", first, out});
    EXPECT_CONTAINS(diff.err, "2 differences; 3 rows the same");
    EXPECT_CONTAINS(diff.err, "also differ in: binaries, gemm_rows");
}

TEST_F(MnnCache, ContentsNameWhatAnotherReleaseVoids)
{
    const std::string path = make("a", twoDeviceCache);
    const std::string newer = make("b", R"({"backends": [{"device": "X",
        "binaries": [{"code": [7], "program": "conv", "md5": "c2"}, {"code": [7], "program": "pool", "md5": "p1"}]}]})");
    const std::string said = table({"contents", path, "--against", newer}).out;
    EXPECT_CONTAINS(said, "4 rows, 2 program binaries (");
    EXPECT_CONTAINS(said, "would void 1 program binary, 3 rows of");
    const std::string checked = table({"check", path, "--against", newer}).out;
    EXPECT_CONTAINS(checked, "conv_c4_global_128_30 (Mali-G78): the other cache has another md5");
    EXPECT_CONTAINS(checked, "0 errors, 3 warnings");
    // MNN pads the global size, so a size need not divide it.
    EXPECT_CONTAINS(table({"check", path}).out, "0 errors, 0 warnings");
}

TEST_F(MnnCache, TrimDropsBinariesOrDevices)
{
    const std::string path = make("a", twoDeviceCache);
    const std::string out = folder.path("t.cache");
    Json expected = dump(path);
    expected["backends"].erase(1);
    EXPECT_EQ(table({"trim", path, "--device", "Mali-G78", "--out", out}).status, 0);
    EXPECT_EQ(dump(out), expected);
    expected["backends"][0].erase("binaries");
    EXPECT_EQ(table({"trim", out, "--binaries", "--out", out}).status, 0);
    EXPECT_EQ(dump(out), expected);
    EXPECT_CONTAINS(table({"trim", path, "--device", "Mali", "--out", out}).err, "it names Adreno 740, Mali-G78");
}

TEST_F(MnnCache, AGemmRowIsListedChangedAndRemoved)
{
    const std::string gemm = R"({"shape": [64, 128, 16, 0, 1, 0, 2], "md5": "g",
        "parameters": [16, 2, 4, 4, 16, 4, 4, 16, 0, 0, 1, 0, 2, 2]})";
    const std::string path =
        make("a", R"({"backends": [{"device": "A", "gemms": [)" + gemm +
                      R"(]}, {"device": "B", "gemms": [{"shape": [8], "parameters": [1]}, )" + gemm + "]}]}");
    const std::string before = folder.write("before.bin", folder.read("a.bin"));
    const std::string key = "gemm_64_128_16_0_1_0_2@B";
    const Json listed = parseJson(table({"gemm", path, "--json"}).out, "gemm")["gemm_rows"];
    ASSERT_EQ(listed.size(), 3U);
    EXPECT_EQ(listed[2]["key"], key);
    EXPECT_EQ(listed[2]["parameters"]["STRM"], 1);

    Json expected = dump(path);
    EXPECT_CONTAINS(table({"gemm", path, key, "--parameter", "MWG=128"}).err, "M (64) must be a multiple of MWG (128)");
    EXPECT_CONTAINS(table({"gemm", path, key, "--parameter", "VWN=8"}).err, "multiple of NDIMC*VWN (32)");
    EXPECT_CONTAINS(table({"gemm", path, key, "--parameter", "MWG=0"}).err, "MWG must be at least 1");
    EXPECT_CONTAINS(table({"gemm", path, key, "--parameter", "TILE=2"}).err, "is not a GEMM parameter");
    EXPECT_CONTAINS(table({"gemm", path, "gemm_8", "--parameter", "MWG=8"}).err, "the 14 parameters");
    EXPECT_EQ(dump(path), expected);

    EXPECT_EQ(table({"gemm", path, key, "--parameter", "NWG=64", "--parameter", "VWN=8"}).status, 0);
    EXPECT_EQ(table({"gemm", path, "gemm_8", "--remove"}).status, 0);
    Json& gemms = expected["backends"][1]["gemms"];
    gemms[1]["parameters"][7] = 64;
    gemms[1]["parameters"][13] = 8;
    gemms.erase(0);
    EXPECT_EQ(dump(path), expected);
    EXPECT_EQ(table({"diff", path, before}).status, 1) << "no row differs, but the launches do";
}

TEST_F(MnnCache, RowsSurviveJson)
{
    const Table cache = readTable(make("a", twoDeviceCache));
    const Conversion json = convert(cache, jsonFormat());
    EXPECT_CONTAINS(json.dropped.at(0), "2 program binaries");
    const Table back = tableOf(formatTable(convert(tableOf(formatTable(json.table)), cache.format()).table));
    EXPECT_EQ(back.rowsInEffect(), cache.rowsInEffect());
}

TEST_F(MnnCache, ATruncatedOrUnknownLayoutIsRefused)
{
    const std::string whole = readFile(make("a", twoDeviceCache), 1 << 20);
    // Up to three bytes at the end are padding.
    for (std::size_t size = 4; size + 3 < whole.size(); ++size)
        EXPECT_CONTAINS(messageOf([&] { tableOf(whole.substr(0, size)); }), "truncated") << size;
    const std::string cut = folder.write("cut", whole.substr(0, whole.size() / 2));
    EXPECT_EQ(table({"set", cut, "pool_global_4_8_17", "1,1,1"}).status, 2);
    EXPECT_EQ(folder.read("cut"), whole.substr(0, whole.size() / 2));

    m_schema = folder.write("future.fbs", "table B { device: string; a: int; b: int; c: int; d: int; more: int; }\n"
                                          "table Cache { backends: [B]; }\nroot_type Cache;");
    const std::string future = make("f", R"({"backends": [{"device": "G", "more": 5}]})");
    EXPECT_CONTAINS(messageOf([&] { readTable(future); }), "slot 5 of a back end is unknown");
}

TEST_F(MnnCache, ALayoutThatFitsTwoReleasesIsRefused)
{
    // Two strings are a version and a device, or a binary and its program.
    const std::string path = make("a", R"({"backends": [{"version": "3.2.0", "device": "G"}]})", "VersionedCache");
    EXPECT_CONTAINS(messageOf([&] { readTable(path); }), "fits the cache layouts of both");
}

TEST_F(MnnCache, ARealCacheSurvivesAnEdit)
{
    const char* real = std::getenv("NDTUNE_MNN_CACHE");
    if (!real)
        GTEST_SKIP() << "NDTUNE_MNN_CACHE does not name a cache that MNN 3.2.1 or later wrote";
    const std::string path = folder.write("real.bin", readFile(real, 1 << 30));
    Json expected = dump(path);
    ASSERT_EQ(table({"set", path, readTable(path).row(0).key, "3,5"}).status, 0);
    Json& lws = expected["backends"][0]["tunings"][0]["lws"];
    lws = lws.size() == 2 ? Json{3, 5} : Json{3, 5, 1, 1};
    EXPECT_TRUE(dump(path) == expected);
}

RC_GTEST_PROP(MnnProperty, ADamagedCacheIsRefusedOrSavedWithItsRows, ())
{
    std::string bytes = readFile(sourcePath("tests/fuzz/seeds/mnn/current.bin"), 1 << 20);
    for (int change = 0; change < 3; ++change)
        bytes[*rc::gen::resize(100, rc::gen::inRange<std::size_t>(4, bytes.size()))] = *rc::gen::arbitrary<char>();
    std::optional<Table> table;
    if (messageOf([&] { table = tableOf(bytes); }) == "no error")
        RC_ASSERT(tableOf(formatTable(*table)).rowsInEffect() == table->rowsInEffect());
}
