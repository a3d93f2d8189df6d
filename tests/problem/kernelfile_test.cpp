#include "engine/problem/kernelfile.h"

#include "tests/support/expect.h"

#include <random>

namespace ndtune::test {
namespace {

using Kind = KernelSignature::Argument::Kind;

constexpr std::string_view source = R"(
#define LONG_MACRO kernel void hidden(int a) \
    {}
/* kernel void commented(int a) {} */
kernel void declared(int a);
__kernel __attribute__((reqd_work_group_size(8, 8, 1))) void
first(__global const float4* restrict in, global float* const out, local half tile[], unsigned int n_cols, int2 offset)
{
    printf("kernel void quoted() {");
    out[get_global_id(1)] = 0;
}
kernel void second(read_only image2d_t from, sampler_t how, write_only image2d_t to) {}
kernel void third(void) {}
)";

TEST(KernelFile, ReadsSignaturesPastCommentsMacrosAndAttributes)
{
    const std::vector<KernelSignature> kernels = findKernels(source);
    ASSERT_EQ(kernels.size(), 3U);
    EXPECT_EQ(kernels[0].name, "first");
    EXPECT_EQ(kernels[0].dimensions, 2U);
    std::vector<std::tuple<std::string, std::string, Kind, bool>> found;
    for (const KernelSignature& kernel : kernels) {
        for (const auto& argument : kernel.arguments)
            found.emplace_back(argument.name, argument.type, argument.kind, argument.readOnly);
    }
    EXPECT_EQ(found, (decltype(found){{"in", "float4", Kind::Buffer, true},
                                      {"out", "float", Kind::Buffer, false},
                                      {"tile", "half", Kind::Local, false},
                                      {"n_cols", "uint", Kind::Scalar, false},
                                      {"offset", "int2", Kind::Scalar, false},
                                      {"from", "image2d_t", Kind::Image, true},
                                      {"how", "sampler_t", Kind::Sampler, false},
                                      {"to", "image2d_t", Kind::Image, false}}));
}

TEST(KernelFile, WritesTheDraftAndNamesWhatIsMissing)
{
    ProblemDraft draft = draftProblem(findKernels(source)[0], "my \"{new}\".cl");
    const std::string text = problemText(draft);
    EXPECT_CONTAINS(text, R"(source = "my \"{{new}}\".cl")");
    EXPECT_CONTAINS(text,
                    R"(args = ["in", "out", { local_bytes = "2 * lws_x * lws_y * lws_z" }, "width", ["0", "0"]])");
    draft.arguments[1].value = " ";
    EXPECT_CONTAINS(messageOf([&] { problemText(draft); }), "'out' needs a value");
    draft.sizes = "width 3";
    EXPECT_CONTAINS(messageOf([&] { problemText(draft); }), "'width 3' is no size");
}

TEST(KernelFile, AnyDamagedSourceGivesDraftsThatCanBeWritten)
{
    std::mt19937 random(1);
    for (int round = 0; round < 2000; ++round) {
        std::string damaged(source);
        damaged.erase(random() % damaged.size(), random() % 60);
        damaged[random() % damaged.size()] = "(){}[]\"'\\/*,#"[random() % 13];
        for (const KernelSignature& kernel : findKernels(damaged))
            EXPECT_CONTAINS(problemText(draftProblem(kernel, "k.cl")), "[[stages]]");
    }
}

} // namespace
} // namespace ndtune::test
