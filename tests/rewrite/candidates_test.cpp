#include "engine/rewrite/candidates.h"
#include "tests/support/expect.h"

#include <algorithm>

namespace ndtune::test {

TEST(RecipeCandidates, StartWithWhatTheFindingsName)
{
    // The syntax shows no stride: the step along x is a shift.
    const AnalysedKernel kernel = analyseForRewriting(
        {.text = "kernel void k(global int* out) { out[(get_global_id(0) << 10) + get_global_id(1)] = 1; }"}, "k");
    const OriginalLaunch launch{.dimensions = 2, .gws = {1024, 1024, 1}};
    const DeviceInfo device{.type = "GPU", .computeUnits = 8};
    const auto shapesWith = [&](const std::vector<RewriteKind>& wanted, const std::vector<Recipe>& advised) {
        return RecipeCandidates(kernel, launch, device, wanted, advised).shapes({.noAlias = true});
    };
    const auto reorders = [](const Recipe& recipe) { return recipe.has(RewriteKind::Reorder); };
    const Recipe swap = parseRecipe("reorder=y,x,z");

    EXPECT_TRUE(std::ranges::none_of(shapesWith(allRewriteKinds(), {}), reorders));
    const std::vector<Recipe> advised = shapesWith(allRewriteKinds(), {swap});
    EXPECT_EQ(toString(advised.at(0)), "noalias reorder=y,x,z");
    EXPECT_GT(std::ranges::count_if(advised, reorders), 1);
    EXPECT_TRUE(std::ranges::none_of(shapesWith({RewriteKind::NoAlias, RewriteKind::Coarsen}, {swap}), reorders));
}

} // namespace ndtune::test
