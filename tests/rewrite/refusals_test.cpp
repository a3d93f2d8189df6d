#include "engine/rewrite/rewriter.h"
#include "tests/support/expect.h"

namespace ndtune::test {

namespace {

const OriginalLaunch usualLaunch{.dimensions = 2, .gws = {64, 64, 1}};

RewrittenKernel rewritten(const std::string& source, const std::string& steps,
                          const OriginalLaunch& launch = usualLaunch)
{
    return rewriteKernel(analyseForRewriting({.text = source, .name = "k.cl"}, "k"), launch, parseRecipe(steps));
}

std::string refusalOf(const std::string& source, const std::string& steps, const OriginalLaunch& launch = usualLaunch)
{
    return messageOf<Error>([&] { rewritten(source, steps, launch); });
}

} // namespace

TEST(RewriteRefusals, NameTheLineThatDependsOnTheGroup)
{
    const std::string source = "#define LANE get_local_id(0)\n"
                               "int lane(void)\n"
                               "{ return LANE; }\n"
                               "kernel void k(global int* out) { out[get_global_id(0)] = lane(); }\n";
    EXPECT_CONTAINS(refusalOf(source, "coarsen=2,1,1"), "k.cl:3: coarsen is refused: 'get_local_id' makes the kernel");
    EXPECT_CONTAINS(refusalOf(source, "reorder=y,x,z"), "k.cl:3: reorder is refused");
    EXPECT_CONTAINS(rewritten(source, "noalias").source, "global int* restrict out");
}

TEST(RewriteRefusals, CoverWhatTheSyntaxCannotVouchFor)
{
    const auto withBody = [](const std::string& body, const std::string& after = "") {
        return "int unknown(int);\nkernel void k(volatile global int* flag, global int* out)\n{\n" + body + "\n}\n" +
               after;
    };
    EXPECT_CONTAINS(refusalOf(withBody("while (flag[get_global_id(0)] == 0) {}"), "coarsen=2"),
                    "k.cl:4: coarsen is refused: work-items may wait for each other");
    EXPECT_CONTAINS(refusalOf(withBody("*out = unknown(1);"), "noalias"), "k.cl:4: 'unknown' has no body");
    EXPECT_CONTAINS(refusalOf(withBody("__asm__(\"\");"), "coarsen=2"), "k.cl:4: what inline assembly");
    EXPECT_CONTAINS(refusalOf(withBody("*out = get_work_dim();"), "coarsen=1,1,2"), "k.cl:4: coarsen is refused");
    EXPECT_CONTAINS(refusalOf(withBody("", "kernel void other(global int* p) { k(p, p); }"), "noalias"),
                    "k.cl:6: noalias is refused: the kernel is also called here");
    EXPECT_CONTAINS(refusalOf(withBody("#if defined(__NV_CL_C_VERSION)\nbarrier(0);\n#endif"), "noalias"),
                    "k.cl:4: noalias is refused: the device's compiler");
    EXPECT_CONTAINS(refusalOf(withBody(""), "options=-cl-fast-relaxed-math"), "may change results; state a tolerance");
    EXPECT_CONTAINS(refusalOf(withBody(""), "coarsen=2", {.gws = {1U << 31U, 1, 1}}), "above the limit");
}

TEST(RewriteNoAlias, FollowsWritesThroughHelpersCastsAndStructures)
{
    const std::string source = R"(
typedef struct { global uchar* bytes; } View;
global uchar* at(View* view, int x) { return view->bytes + x; }
float first(global float* from) { return *from; }
kernel void k(global float* plain, global float* passed, global uchar* viewed, global float* stored,
              global int* numbered, write_only image2d_t image)
{
    View view = {viewed};
    *(global short*)at(&view, 2) = plain[1] + vload2(0, plain).x + first(passed);
    vstore2((float2)(1), 0, &stored[4]);
    *(global int*)((size_t)numbered + 4) = 1;
})";
    const RewrittenKernel kernel = rewritten(source, "noalias");
    EXPECT_EQ(kernel.terms.written, (std::vector<unsigned>{2, 3, 4, 5}));
    EXPECT_EQ(kernel.terms.memory, (std::vector<unsigned>{0, 1, 2, 3, 4, 5}));
    EXPECT_CONTAINS(kernel.source, "(const global float* restrict plain, global float* restrict passed,");

    OriginalLaunch launch = usualLaunch;
    launch.overlaps = {{0, 1}};
    EXPECT_EQ(rewritten(source, "noalias", launch), kernel);
    launch.overlaps = {{0, 3}};
    EXPECT_CONTAINS(refusalOf(source, "noalias", launch),
                    "k.cl:5: noalias is refused: the arguments 'plain' and 'stored'");
}

TEST(RewriteNoAlias, LeavesOutWhatWorkItemsMayTalkThrough)
{
    const std::string body = "{\n out[get_global_id(0)] = 1;\n barrier(CLK_GLOBAL_MEM_FENCE);\n out[1] = out[0];\n}";
    EXPECT_CONTAINS(
        rewritten("kernel void k(global int* in, global int* out, local int* tile)" + body, "noalias").source,
        "(const global int* restrict in, global int* out, local int* tile)");
    EXPECT_CONTAINS(refusalOf("kernel void k(global int* out)" + body, "noalias"), "k.cl:3: noalias is refused");
}

TEST(RewriteConstants, WriteExactValuesAlsoForArgumentsFromAMacro)
{
    const std::string source =
        "#define PLANE(name) global float* name, int name##_step\n"
        "kernel void k(PLANE(out), const float2 by, int turn) { out[out_step++] = by.x + turn; }";
    OriginalLaunch launch = usualLaunch;
    launch.arguments = {{}, {{"\xff\xff\xff\xff", 4}}, {{"\xcd\xcc\xcc\x3d\0\0\0\x80", 8}}, {"", "changes"}};
    const RewrittenKernel kernel = rewritten(source, "constants=out_step,by", launch);
    EXPECT_CONTAINS(kernel.source, " int out_step = -1;");
    EXPECT_CONTAINS(kernel.source, "const float2 by = (float2)(0.1f, as_float((uint)0x80000000));");
    EXPECT_NO_THROW(kernelTree({kernel.source}, "k"));
    EXPECT_CONTAINS(refusalOf(source, "constants=turn", launch),
                    "k.cl:2: constants is refused: the argument 'turn' changes");
    EXPECT_CONTAINS(refusalOf(source, "constants=out", launch), "is not a number");
    EXPECT_CONTAINS(messageOf([&] { rewritten(source, "constants=step", launch); }), "its arguments are out, out_step");
}

TEST(RewriteCoarsen, MergesTheItemsLoopsAndKeepsTheirSumsInRegisters)
{
    const std::string source = R"(
kernel void k(global float* a, global float* c, int n)
{
    int x = get_global_id(0), y = get_global_id(1), steps = n / 2;
    if (x >= n) return;
    for (int i = 0; i < steps; ++i)
        c[y * n + x] += a[i * n + x];
})";
    const std::string merged = rewritten(source, "noalias coarsen=1,4").source;
    EXPECT_CONTAINS(merged, "for (; i < steps; ++i) {\n                #pragma unroll\n");
    EXPECT_CONTAINS(merged, "c_value[copy] += a[i * n + x];");
    // Without the promise, c may be a.
    EXPECT_LACKS(rewritten(source, "coarsen=1,4").source, "c_value");
}

TEST(RewriteRecipe, ReadsWhatItWritesAndRefusesTheRest)
{
    const std::string text = "noalias constants=a,b coarsen=4s,3,1 reorder=y,z,x unroll=8 options=-cl-mad-enable";
    EXPECT_EQ(toString(parseRecipe(text)), text);
    EXPECT_EQ(toString(parseRecipe("reorder=y,x coarsen=2")), "coarsen=2,1,1 reorder=y,x,z");
    for (const char* bad : {"coarsen", "coarsen=0", "coarsen=1,1,1,1", "coarsen=64,64", "reorder=x,x,z", "reorder=w",
                            "constants=", "noalias=1", "unroll=-1", "all", "tile=4"})
        EXPECT_THROW(parseRecipe(bad), InputError) << bad;
}

} // namespace ndtune::test
