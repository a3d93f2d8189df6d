#include "engine/qt/configids.h"

#include <gtest/gtest.h>

namespace ndtune::test {
namespace {

using Settings = decltype(TargetRequest::settings);

std::optional<Settings> settingsFor(const std::string& id)
{
    const auto matches = matchConfigIds(
        {id}, {{.target = "sobel3x3"}, {.target = "sobel5x5"}, {.target = "gemm"}, {.target = "missing.toml"}});
    return matches.empty() ? std::nullopt : std::optional(matches.at(id).request.settings);
}

TEST(ConfigIds, SizesAndVariantsAreReadBackFromAnId)
{
    EXPECT_EQ(settingsFor("sobel3x3_u8_both_replicate_1920_1080"), Settings());
    EXPECT_EQ(settingsFor("sobel3x3_u8_both_replicate_640_480"), (Settings{{"width", "640"}, {"height", "480"}}));
    EXPECT_EQ(settingsFor("sobel3x3_u8_x_replicate_1920_1920"), (Settings{{"output", "x"}, {"height", "1920"}}));
}

TEST(ConfigIds, SizesWithEqualValuesAreToldApart)
{
    EXPECT_EQ(settingsFor("gemm_reshaped_rhs_only_f32_64_128_256_1_multiply"),
              (Settings{{"M", "64"}, {"N", "128"}, {"K", "256"}}));
    EXPECT_EQ(settingsFor("gemm_reshaped_rhs_only_f32_512_512_64_1_multiply"), (Settings{{"K", "64"}}));
}

TEST(ConfigIds, AnIdThatOnlyLooksAlikeHasNoMatch)
{
    for (const char* id : {"sobel9x9_u8_both_replicate_640_480", "sobel3x3_u8_both_replicate_0_0",
                           "sobel3x3_u8_both_replicate_640", "", "(.*"})
        EXPECT_EQ(settingsFor(id), std::nullopt) << id;
}

} // namespace
} // namespace ndtune::test
