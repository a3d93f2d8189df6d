#include "engine/problem/kernelfile.h"

#include "engine/base/format.h"
#include "tests/support/expect.h"
#include "tests/support/scratch.h"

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

/// "name(type name, type* name) dimensions" for each kernel.
std::string signaturesOf(const std::vector<KernelSignature>& kernels)
{
    std::string text;
    for (const KernelSignature& kernel : kernels) {
        text += kernel.name + "(";
        for (const auto& argument : kernel.arguments) {
            text += (text.back() == '(' ? "" : ", ") + argument.type + (argument.kind == Kind::Buffer ? "* " : " ") +
                    argument.name;
            text += argument.structureBytes != 0 ? "/" + std::to_string(argument.structureBytes) : "";
        }
        text += ")" + std::to_string(kernel.dimensions) + " ";
    }
    return text;
}

TEST(KernelFile, ReadsSignaturesAsTheCompilerDoes)
{
    const std::pair<const char*, const char*> cases[] = {
        {"// Gr\xf6\xdf"
         "e\rkernel void k(global int* a)\r{}\r",
         "k(int* a)1 "},
        {"#if 0\nkernel void k(int old) { it's {\n#else\nkernel void k(int a) {}\n#endif", "k(int a)1 "},
        {"#define W 1 /* \n kernel void no(int a) {} */\nkernel void k(int a) {}", "k(int a)1 "},
        {"#define IMAGE(n) global uchar* n##_ptr, \\ \r\n uint n##_step\nkernel void k(IMAGE(src),\n IMAGE(\ndst)) {}",
         "k(uchar* src_ptr, uint src_step, uchar* dst_ptr, uint dst_step)1 "},
        {"#define KERNEL(n, ...) __kernel void n(__VA_ARGS__)\n#define T (float)\nKERNEL(k, int a, int b) {}",
         "k(int a, int b)1 "},
        {"#if defined(W) && H > 1\nkernel void k(int a\n#ifdef BIAS\n, int b\n#endif\n) {}\n#endif", "k(int a)1 "},
        {"#ifndef P\n#define P 32\n#endif\n#if P == 16\ntypedef half real;\n#elif P >= 32u\ntypedef float "
         "real;\n#else\n"
         "typedef double real;\n#endif\ntypedef global real* Row;\nkernel void k(Row a, real b) {}",
         "k(float* a, float b)1 "},
        {"#define __kernel\n#define __global\n__kernel void k(__global atomic_uint* n, GLOBAL float (*m)[4]) "
         "__attribute((x(1))) {}",
         "k(uint* n, float* m)1 "},
        {"int z() { return get_global_id( 2U ); }\nkernel void k() { z(); }\nkernel void l() {}", "k()3 l()1 "},
        {"#define N 3\ntypedef struct { char c; float3 p, q[N - 1]; } A;\nstruct B { A a; short s; };\n"
         "union C { int i; double d; };\nkernel void k(global A* a, struct B b, union C c) {}",
         "k(A* a/64, B b/80, C c/8)1 "},
    };
    for (const auto& [text, expected] : cases)
        EXPECT_EQ(signaturesOf(findKernels(text)), expected) << text;
}

TEST(KernelFile, MacrosThatGrowWithoutBoundHideNoKernel)
{
    std::string text = "#define A0 A0 x\n";
    for (int level = 1; level < 50; ++level)
        text += formatText("#define A{0} A{1} A{1}\n", level, level - 1);
    EXPECT_EQ(signaturesOf(findKernels(text + "#define T int\nkernel void k() { A49 }\nkernel void l(T a) {}")),
              "k()1 l(int a)1 ");
}

TEST(KernelFile, AFileIsReadWithItsIncludes)
{
    const Scratch scratch;
    scratch.write("sub/types.h", "#define T short\nkernel void helper(T a) {}\n");
    EXPECT_EQ(
        signaturesOf(findKernelsInFile(scratch.write("a.cl", "#include \"sub\\types.h\"\nkernel void k(T a) {}"))),
        "k(short a)1 ");
    EXPECT_EQ(signaturesOf(findKernelsInFile(scratch.write("b.cl", "#include <sub/types.h>"))), "helper(short a)1 ");
}

TEST(KernelFile, ImagesOfADraftHaveTheDimensionsOfTheirType)
{
    const auto kernels = findKernels(
        "kernel void k(image1d_t a, image1d_array_t b, image3d_t c, global int* slice) { get_global_id(1); }");
    const std::string text = problemText(draftProblem(kernels.at(0), "k.cl"));
    EXPECT_CONTAINS(text, "width = \"width\"\n\n[images.b]");
    EXPECT_CONTAINS(text, "width = \"width\"\nlayers = \"4\"\n\n[images.c]");
    EXPECT_CONTAINS(text, "height = \"height\"\ndepth = \"4\"\n\n[buffers.slice_data]");
}

} // namespace
} // namespace ndtune::test
