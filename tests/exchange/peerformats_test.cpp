#include "engine/exchange/peerformats.h"

#include "engine/exchange/peerresults.h"
#include "tests/support/expect.h"
#include "tests/support/paths.h"
#include "tests/support/scratch.h"

#include <nlohmann/json.hpp>

#include <random>

namespace ndtune::test {
namespace {

using TuningRun = ndtune::Run;

void add(TuningRun& run, const Configuration& configuration, const Outcome& outcome, Phase phase = Phase::Explore)
{
    run.add({configuration, phase, outcome});
}

std::string cacheText(const TuningRun& run)
{
    std::vector<std::string> notes;
    return kernelTunerText(run, notes);
}

TuningRun reopened(const std::string& text)
{
    const Scratch scratch;
    const auto content = readPeerResults(scratch.write("out.json", text));
    EXPECT_TRUE(content.warnings.empty());
    return content.runs.at(0).run;
}

/// Every kind of value and of status, with awkward text.
TuningRun randomRun(unsigned seed)
{
    std::mt19937 random(seed);
    const std::vector<Value> words{"plain", "a \"b\", c}", "NaN", "caf\xc3\xa9\n"};
    TuningRun run;
    run.info.key = run.info.kernel = "k\"ernel";
    run.info.metric = {"GB/s", 0.25};
    for (std::int64_t index = 0; index < 20; ++index) {
        Configuration configuration;
        if (random() % 4 != 0)
            configuration.lws = {random() % 64 + 1, random() % 4 + 1, 1};
        configuration.wbsm = static_cast<int>(random() % 3) - 1;
        configuration.parameters = {{"I", index},
                                    {"F", random() % 2 == 0},
                                    {"R", 0.5 * static_cast<double>(random() % 4)},
                                    {"W", words[random() % 4]}};
        const auto status = index % 2 == 0 ? Status::Ok : static_cast<Status>(random() % 7);
        for (auto samples = random() % 4 + 1; samples > 0; --samples)
            add(run, configuration,
                {status, status == Status::Ok ? 1 + static_cast<double>(random()) / 1e9 : 0, false, "why"});
    }
    return run;
}

TEST(PeerFormats, CachesAndT4FilesKeepEveryTrial)
{
    for (unsigned seed = 0; seed < 10; ++seed) {
        const TuningRun run = randomRun(seed);
        for (const auto& text : {cacheText(run), t4Text(run)}) {
            ASSERT_TRUE(Json::accept(text));
            const TuningRun back = reopened(text);
            ASSERT_EQ(back.trials().size(), run.trials().size());
            for (std::size_t index = 0; index < run.trials().size(); ++index) {
                const Trial& trial = run.trials()[index];
                EXPECT_TRUE(back.trials()[index].configuration == trial.configuration) << toString(trial.configuration);
                EXPECT_EQ(back.trials()[index].status, trial.status);
                EXPECT_EQ(back.trials()[index].detail, trial.detail);
                EXPECT_EQ(back.trials()[index].timesMs(), trial.timesMs());
            }
            EXPECT_EQ(back.info.kernel, run.info.kernel);
            EXPECT_NEAR(back.info.metric.work, 0.25, 1e-9);
        }
    }
}

TEST(PeerFormats, AUsersNameNeverTakesThePlaceOfACachesField)
{
    TuningRun run;
    run.info.metric = {"time", 1};
    const auto configuration = [](const std::string& suffix) {
        return Configuration{.parameters = {{"times" + suffix + suffix, std::int64_t{3}},
                                            {"times_", std::int64_t{4}},
                                            {"time" + suffix, std::int64_t{5}}}};
    };
    add(run, configuration(""), {.ms = 2});
    std::vector<std::string> notes;
    const Trial back = reopened(kernelTunerText(run, notes)).trials().at(0);
    EXPECT_EQ(back.configuration.parameters, configuration("_").parameters);
    EXPECT_EQ(back.medianMs(), 2);
    EXPECT_CONTAINS(notes.at(0), "written as 'time_'");
}

TEST(PeerFormats, ACacheIsSpeltAsKernelTunerResumesIt)
{
    TuningRun run;
    run.info.rules.gws = {640, 480, 1};
    const Configuration configuration{.parameters = {{"A", true}, {"B", 2.0}, {"C", "word"}}};
    add(run, configuration, {.ms = 50}, Phase::WarmUp);
    add(run, configuration, {.ms = 1});
    add(run, configuration, {.ms = 2});
    const std::string text = cacheText(run);
    EXPECT_TRUE(text.ends_with("}}\n}"));
    const Json cache = Json::parse(text);
    EXPECT_EQ(std::prev(cache.end()).key(), "cache");
    EXPECT_EQ(cache["problem_size"].dump(), "[640,480]");
    EXPECT_EQ(cache["cache"].at("True,2.0,word").at("time"), 1.5);
}

/// The part of JSON Schema that T4's schema uses.
void expectValid(const Json& value, const Json& schema)
{
    if (schema.contains("type")) {
        const Json& types = schema["type"];
        EXPECT_NE(std::find(types.begin(), types.end(), value.type_name()), types.end()) << value << types;
    }
    if (schema.contains("enum")) {
        EXPECT_NE(std::find(schema["enum"].begin(), schema["enum"].end(), value), schema["enum"].end()) << value;
    }
    for (const Json& name : schema.value("required", Json::array()))
        EXPECT_TRUE(value.contains(name.get<std::string>())) << name;
    const Json properties = schema.value("properties", Json::object());
    for (const auto& [name, property] : properties.items()) {
        if (value.contains(name))
            expectValid(value[name], property);
    }
    for (const Json& item : schema.contains("items") ? value : Json::array())
        expectValid(item, schema["items"]);
}

TEST(PeerFormats, T4IsValidAgainstItsSchema)
{
    SKIP_WITHOUT_SHARED("samples/schema_t4_results.json");
    const Json schema = Json::parse(readText(sharedPath("samples/schema_t4_results.json"), 1 << 20));
    expectValid(Json::parse(t4Text(randomRun(1))), schema);
}

TEST(PeerFormats, ClblastsFileSuitsItsDatabaseScript)
{
    TuningRun run;
    run.info.kernel = "Xdot";
    run.info.sizes = {{"n", 1000}, {"precision", "complex_double"}, {"stride", 2}};
    run.info.device = {.name = "pthread-toy", .vendor = "GenuineIntel", .type = "CPU"};
    const auto sized = [](std::int64_t size) { return Configuration{.parameters = {{"WGS1", size}, {"A", true}}}; };
    add(run, sized(32), {.ms = 3});
    add(run, sized(64), {.ms = 2.5});
    add(run, sized(64), {.ms = 2});
    add(run, sized(128), {.status = Status::Wrong, .ms = 1});

    std::vector<std::string> notes;
    const Json file = Json::parse(clblastText(run, notes));
    for (const auto& [key, value] : file.items())
        EXPECT_EQ(value.is_string(), key != "results") << key;
    EXPECT_EQ(file["best_parameters"], "A=1 PRECISION=6464 WGS1=64");
    EXPECT_EQ(file["best_time"], "2.00");
    EXPECT_EQ(file["arg_n"], "1000");
    EXPECT_EQ(file["clblast_device_name"], "toy");
    EXPECT_EQ(file["clblast_device_vendor"], "Intel");
    ASSERT_EQ(file["results"].size(), 2U);
    EXPECT_EQ(file["results"][1].dump(),
              R"({"kernel":"Xdot","time":2.0,"parameters":{"A":1,"PRECISION":6464,"WGS1":64}})");
    EXPECT_CONTAINS(notes.at(0), "no failures");
    EXPECT_CONTAINS(messageOf([&] { clblastText(randomRun(1), notes); }), "unsigned integers");
}

TEST(PeerFormats, TheGemmTunersFilesRankByTotalTime)
{
    const auto gemm = [](const char* strategy) {
        TuningRun run;
        run.info.sizes = {{"M", 5}, {"N", 6}, {"K", 7}, {"B", 1}, {"precision", "f32"}, {"strategy", strategy}};
        return run;
    };
    const auto tile = [](std::int64_t m0, std::uint64_t width = 0) {
        return Configuration{.lws = {width, width, width},
                             .parameters = {{"m0", m0},
                                            {"n0", 4},
                                            {"k0", 16},
                                            {"h0", 2},
                                            {"interleave_rhs", true},
                                            {"transpose_rhs", 0},
                                            {"export_to_cl_image_rhs", false}}};
    };
    TuningRun native = gemm("native");
    add(native, tile(1), {.ms = 3});
    add(native, tile(1, 2), {.ms = 2});
    TuningRun rhs = gemm("reshaped_rhs_only");
    add(rhs, tile(1), {.ms = 2.505, .stageMs = {2, 0.505}});
    add(rhs, tile(2), {.ms = 2.5, .stageMs = {1, 0.5, 1}});
    add(rhs, tile(3), {.ms = 2.52, .stageMs = {2.4, 0.12}});
    add(rhs, tile(4), {.status = Status::Wrong, .ms = 0.1, .stageMs = {0.05, 0.05}});
    TuningRun other;
    other.info.key = "blur";

    std::vector<std::string> notes;
    const auto files = gemmTunerFiles({&native, &rhs, &other}, 0.01, notes);
    EXPECT_EQ(files.size(), 3U);
    EXPECT_EQ(files.at("gemm_type_selection.json"), "{\"5,6,7,1,f32\": \"Native\"}\n");
    EXPECT_EQ(Json::parse(files.at("gemm_config_native.json"))["5,6,7,1,f32"].dump(),
              R"([{"GEMMConfig":"1,4,16","OpenCL_Timer_ms_reshape":"0.000000","OpenCL_Timer_ms_kernel":"2.000000"}])");
    const Json kept = Json::parse(files.at("gemm_config_reshapedonlyrhs.json"))["5,6,7,1,f32"];
    ASSERT_EQ(kept.size(), 2U);
    EXPECT_EQ(kept[0]["GEMMConfig"], "2,4,16,2,True,False,False");
    EXPECT_EQ(kept[0]["OpenCL_Timer_ms_reshape"], "1.500000");
    EXPECT_CONTAINS(notes.at(0), "blur is left out");
    EXPECT_CONTAINS(messageOf([&] { gemmTunerFiles({&other}, 0.01, notes); }), "no timing of a whole GEMM");
}

} // namespace
} // namespace ndtune::test
