#include "engine/base/files.h"
#include "engine/base/json.h"
#include "engine/base/text.h"
#include "engine/table/acl/aclloader.h"
#include "engine/table/key.h"
#include "engine/table/keyparts.h"
#include "tests/support/expect.h"
#include "tests/support/paths.h"
#include "tests/table/tables.h"

#include <nlohmann/json.hpp>

#include <set>

using namespace ndtune;
using namespace ndtune::test;

namespace {

std::string golden(const std::string& name)
{
    return readFile(sourcePath("tests/table/data/" + name), 1 << 20);
}

/// In the notation of the recording.
std::string recorded(const AclLoad& load, AclLoader loader)
{
    std::map<std::string, std::string> rows;
    for (const auto& row : load.rows) {
        const std::string size = toString(row.lws);
        rows.emplace(row.key, (row.lws == driverChoice ? "null" : size.substr(1, size.size() - 2)) +
                                  (loader == AclLoader::New ? " w" + std::to_string(row.wbsm) : ""));
    }
    std::vector<std::string> words(load.errorLine ? 1 : 0, "ERROR");
    for (const auto& [key, value] : rows)
        words.push_back("[" + key + "]=" + value);
    return join(words, " ");
}

} // namespace

TEST(Golden, TargetsEqualAcls)
{
    const std::string text = golden("golden-targets.tsv");
    const auto lines = splitLines(text);
    const auto releases = split(lines[0], "\t");
    ASSERT_EQ(lines.size(), 29);
    for (std::size_t line = 1; line < lines.size(); ++line) {
        const auto cells = split(lines[line], "\t");
        const std::string name(cells[0]);
        for (std::size_t column = 1; column < cells.size(); ++column)
            EXPECT_EQ(aclTarget(name, parseAclRelease(releases[column])), cells[column]) << name << releases[column];
        if (name.starts_with("Mali-")) {
            EXPECT_EQ(aclTarget(name), cells.back());
        }
    }
    EXPECT_EQ(tableKey("k", {.name = "NVIDIA H100", .computeUnits = 132}), "k_midgard_MP132");
    EXPECT_EQ(tableKey("k", {.name = "Immortalis-G720", .computeUnits = 12}), "k_g720_MP12");
    EXPECT_EQ(tableKey("k", {.name = "Mali-G76", .computeUnits = 12}, AclRelease{19, 5}), "k");
}

TEST(Golden, LoadersArePredicted)
{
    const Json cases = parseJson(golden("golden-loader.json"), "golden")["cases"];
    ASSERT_EQ(cases.size(), 42);
    for (const Json& item : cases) {
        const std::string name = item["name"];
        const std::string bytes = item["file"];
        // ACL's values for these come from overflow or an uninitialised variable. They are errors to us.
        if (name == "negative" || name == "overflow" || name == "empty field")
            continue;
        EXPECT_EQ(recorded(loadAsAcl(bytes, AclLoader::Old), AclLoader::Old), item["v20_11"].get<std::string>())
            << name;
        EXPECT_EQ(recorded(loadAsAcl(bytes, AclLoader::New), AclLoader::New), item["v52_3_0"].get<std::string>())
            << name;
    }
}

TEST(Golden, FilesAreKeptByteForByteOrRefused)
{
    const std::set<std::string> refused = {
        "wbsm col missing", "two values", "two values trailing sep", "text", "suffix junk", "negative",
        "overflow",         "empty field"};
    const Json cases = parseJson(golden("golden-loader.json"), "golden")["cases"];
    for (const Json& item : cases) {
        const std::string name = item["name"];
        const std::string bytes = item["file"];
        if (refused.contains(name))
            EXPECT_CONTAINS(messageOf([&] { tableOf(bytes); }), name == "wbsm col missing" ? "t.csv:2: " : "t.csv:1: ");
        else
            EXPECT_EQ(formatTable(tableOf(bytes)), bytes) << name;
    }
}

TEST(Keys, Split)
{
    const auto parts = [](const std::string& key) {
        const KeyParts split = splitKey(key);
        return join({split.kernel, split.dataType, split.layout, split.dimensions, split.ending.device()}, "|");
    };
    EXPECT_EQ(parts("activation_layer_f32_56_56_g76_MP12"), "activation_layer|f32||56x56|g76_MP12");
    EXPECT_EQ(parts("pooling_layer_qasymm8_signed_nhwc_7_7_64_nhwc_5th Gen_MP8"),
              "pooling_layer|qasymm8_signed|nhwc|7x7x64|5th Gen_MP8");
    EXPECT_EQ(parts("batch_normalization_layer_F16_1_2_3_nchw__MP1"), "batch_normalization_layer|f16|nchw|1x2x3|_MP1");
    EXPECT_EQ(parts("winograd_input_transform_4x4_3x3_stepz1_nhwc64_56_1_nhwc_midgard_MP4"),
              "winograd_input_transform_4x4_3x3_stepz1||nhwc|64x56x1|midgard_MP4");
    EXPECT_EQ(parts("scale_centernhwc_3_8_8_1_g71_MP8"), "scale_center||nhwc|3x8x8x1|g71_MP8");
    EXPECT_EQ(parts("gemmlowp_mm_native__4_8"), "gemmlowp_mm_native|||4x8|");
    EXPECT_EQ(parts("blur_f32_64_64_rows_midgard_MP2"), "blur_rows|f32||64x64|midgard_MP2");
    EXPECT_EQ(parts("_MP2"), "MP2||||");
}
