// What `ndtune new` could not settle gives no verdict until the user has settled it.

#include "tests/session/verdicts.h"

namespace ndtune::test {
namespace {

class DraftVerdicts : public AnalysedVerdicts {
protected:
    std::string drafted(const std::string& source) const
    {
        const Finished done = runNdtune({"new", scratch.write("k.cl", source)});
        EXPECT_EQ(done.status, 0) << done.err;
        return scratch.path("k.toml");
    }

    void edit(const std::string& from, const std::string& to) const
    {
        std::string text = scratch.read("k.toml");
        ASSERT_NE(text.find(from), std::string::npos) << text;
        scratch.write("k.toml", text.replace(text.find(from), from.size(), to));
    }

    const std::vector<std::string> small{"--set", "n=1024", "--max-configs", "4"};
};

TEST_F(DraftVerdicts, AGuessedSizeIsNotCalledFixedUntilTheUserGivesIt)
{
    const std::string problem = drafted("kernel void k(global float* v, int length)"
                                        "{ v[get_group_id(0) * 2 * length + get_local_id(0)] += 1; }");
    const Json result = tune(problem, small);
    EXPECT_EQ(reasonOf(result), "nothing_compared");
    EXPECT_CONTAINS(adviceOf(result), "{64,1,1} is a guess");
    EXPECT_FALSE(hasTable());
    EXPECT_EQ(tune(problem, {"--set", "n=64", "--set", "group_x=64"}).at("fixed_size"), true);
    edit("group_x = 64", "group_x = 32");
    EXPECT_EQ(tune(problem, small).at("fixed_size"), true);
}

TEST_F(DraftVerdicts, AGuessedDefaultSizeIsNoReferenceWhereOthersDisagree)
{
    const std::string problem = drafted(
        "kernel void k(global int* v) { local int t[128]; int me = get_local_id(0); t[me] = v[get_global_id(0)];"
        "barrier(CLK_LOCAL_MEM_FENCE); v[get_global_id(0)] = t[get_local_size(0) - 1 - me]; }");
    // Another edit does not settle it.
    edit("fill = \"random\"", "fill = \"random\"\nrange = [0, 999]");
    const Json result = tune(problem, small);
    EXPECT_EQ(reasonOf(result), "sizes_disagree");
    EXPECT_CONTAINS(adviceOf(result), "delete [doubts.local] at k.toml:4");
    edit("default_local = [\"128\"]", "default_local = [64]");
    EXPECT_EQ(tune(problem, small).at("fixed_size"), true);
}

TEST_F(DraftVerdicts, ASmallBudgetStillTriesASizeFarFromTheDrivers)
{
    const std::string problem =
        drafted("kernel void k(global int* v) { v[get_global_id(0)] += 1 + (get_local_size(0) < 20); }");
    EXPECT_EQ(reasonOf(tune(problem, {"--set", "n=4096", "--max-configs", "2"})), "sizes_disagree");
}

TEST_F(DraftVerdicts, ADraftThatFailedItsTrialGetsNoVerdictUntilItIsEdited)
{
    const std::string problem = drafted("kernel void k(global const float* a, global float* b, int key)"
                                        "{ int i = get_global_id(0); if (key == 77 || i % 8 == 0) b[i] = a[i]; }");
    const Json result = tune(problem, small);
    EXPECT_EQ(reasonOf(result), "no_work");
    EXPECT_CONTAINS(adviceOf(result), "writes only 12% of its output");
    edit("\"b\", \"1\"]", "\"b\", 77]");
    EXPECT_EQ(reasonOf(tune(problem, small)), "conclusive");
    edit("about =", "abut =");
    EXPECT_CONTAINS(runNdtune({"tune", problem}).err, "'abut'");
}

TEST_F(DraftVerdicts, AnIncludeThatAMacroNamesIsFollowed)
{
    scratch.write("twice.h", "#define OUT(v) (2 * (v))\n");
    scratch.write("broken.h", "#error not this one\n");
    const std::string problem = drafted(R"(#define QUOTE(x) #x
        #define HEADER(name) \
            QUOTE(name.h)
        #if 1 > 2
        #define WAY broken
        #else
        #define WAY twice
        #endif
        #include HEADER(WAY)
        kernel void k(global const float* a, global float* b, int n)
        { if (get_global_id(0) < n) b[get_global_id(0)] = OUT(a[get_global_id(0)]); })");
    EXPECT_CONTAINS(scratch.read("k.toml"), "bounds x at line 11");
    const Json result = tune(problem, small);
    EXPECT_EQ(reasonOf(result), "conclusive");
    EXPECT_TRUE(result.at("checks_not_made").empty()) << result.at("checks_not_made");

    const std::string source = scratch.write("other.cl", "#include WAY\nkernel void f(global int* v) { *v = OUT(1); }");
    EXPECT_EQ(runNdtune({"new", source, "-DWAY=<twice.h>"}).status, 0);
    EXPECT_CONTAINS(runNdtune({"new", source, "-DWAY=<thrice.h>"}).err,
                    "other.cl:1: the include 'thrice.h' was not found");
}

} // namespace
} // namespace ndtune::test
