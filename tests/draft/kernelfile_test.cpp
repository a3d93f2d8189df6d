#include "engine/draft/kernelfile.h"

#include "engine/base/format.h"
#include "tests/support/expect.h"
#include "tests/support/scratch.h"

namespace ndtune::test {
namespace {

class KernelFiles : public testing::Test {
protected:
    KernelFile read(std::string_view text, const std::string& options = "") const
    {
        return readKernelFile({scratch.write("k.cl", text), {}, options});
    }

    std::string refusalOf(std::string_view text) const
    {
        return messageOf([&] { read(text).kernel(""); });
    }

    /// "name(type name, type* name)dimensions " for each kernel, with the bytes of structures.
    static std::string signaturesOf(const KernelFile& file)
    {
        std::string text;
        for (const KernelFacts& kernel : file.kernels) {
            text += kernel.name + "(";
            for (const ArgumentFacts& argument : kernel.arguments) {
                text += (text.back() == '(' ? "" : ", ") + argument.typeName +
                        (argument.kind == ArgumentFacts::Kind::Buffer ? "* " : " ") + argument.name;
                text += argument.members.empty() ? "" : "/" + std::to_string(argument.bytes);
            }
            text += ")" + std::to_string(kernel.dimensions) + " ";
        }
        return text;
    }

    Scratch scratch;
};

TEST_F(KernelFiles, AreReadAsTheCompilerDoes)
{
    const std::pair<const char*, const char*> cases[] = {
        {"// Gr\xf6\xdf"
         "e\rkernel void k(global int* a)\r{}\r",
         "k(int* a)1 "},
        {"\xef\xbb\xbf#if 0\r\nkernel void k(int old) { it's {\r\n#else\r\nkernel void k(int a) {}\r\n#endif",
         "k(int a)1 "},
        {"#define W 1 /* \n kernel void no(int a) {} */\nkernel void declared(int a);\nkernel void k(int a) {}",
         "k(int a)1 "},
        {"#define IMAGE(n) global uchar* n##_ptr, \\ \r\n uint n##_step\nkernel void k(IMAGE(src),\n IMAGE(\ndst)) {}",
         "k(uchar* src_ptr, uint src_step, uchar* dst_ptr, uint dst_step)1 "},
        {"#define KERNEL(n, ...) __kernel void n(__VA_ARGS__)\nKERNEL(k, int a, int b) {}", "k(int a, int b)1 "},
        {"#ifndef P\n#define P 32\n#endif\n#if P == 16\ntypedef half real;\n#elif P >= 32u\ntypedef float "
         "real;\n#else\n"
         "typedef double real;\n#endif\ntypedef global real* Row;\nkernel void k(Row a, real b) {}",
         "k(float* a, float b)1 "},
        {"kernel void k(global atomic_uint* n) { atomic_fetch_add(n, 1u); }", "k(uint* n)1 "},
        {"int z() { return get_global_id( 2U ); }\nkernel void k() { z(); }\nkernel void l() {}", "k()3 l()1 "},
        {"#define N 3\ntypedef struct { char c; float3 p, q[N - 1]; } A;\nstruct B { A a; short s; };\n"
         "union C { int i; double d; };\nkernel void k(global A* a, struct B b, union C c) {}",
         "k(A* a/64, struct B b/80, union C c/8)1 "},
        {"R\"(\nkernel void k(int a) {}\n)\"", "k(int a)1 "},
        {"// for the host\nAS_TEXT(\nkernel void k(int a) {}\n)\nAS_TEXT(kernel void l(int a) {});",
         "k(int a)1 l(int a)1 "},
    };
    for (const auto& [text, expected] : cases)
        EXPECT_EQ(signaturesOf(read(text)), expected) << text;
}

TEST_F(KernelFiles, ListTheKernelsOfIncludesOnlyWhereTheyHaveNone)
{
    scratch.write("sub/types.h", "#define T short\nkernel void helper(T a) {}\n");
    EXPECT_EQ(signaturesOf(read("#include \"sub\\types.h\"\nkernel void k(T a) {}")), "k(short a)1 ");
    EXPECT_EQ(signaturesOf(read("#include <types.h>", "-I \"sub\"")), "helper(short a)1 ");
}

TEST_F(KernelFiles, RefuseAMissingIncludeUnlessItIsNotCompiled)
{
    EXPECT_CONTAINS(refusalOf("\n#include \"views.h\"\nkernel void k(VIEW(in)) {}"),
                    "k.cl:2: the include 'views.h' was not found");
    EXPECT_EQ(signaturesOf(read("#ifdef HOST\n#include <stdio.h>\n#endif\nkernel void k() {}")), "k()1 ");
    EXPECT_CONTAINS(messageOf([&] { readKernelFile({scratch.path("k.cl"), {scratch.path("none")}}); }),
                    "none: is not a folder");
}

TEST_F(KernelFiles, NameTheConditionThatHidesAKernel)
{
    const std::string hidden =
        "\n#if defined(W) && \\\n H > 1 // both\n#ifdef BIAS\n#endif\nkernel void k(int a) {}\n#endif\n";
    EXPECT_CONTAINS(refusalOf(hidden), "k.cl:2: the kernel 'k' is left out by \"#if defined(W) && H > 1\"");
    EXPECT_CONTAINS(messageOf([&] { read(hidden + "kernel void other() {}").kernel("k"); }), "left out by");
    EXPECT_EQ(signaturesOf(read(hidden, "-DW -D H=2")), "k(int a)1 ");
    EXPECT_CONTAINS(refusalOf("int helper() { return 1; }"), "declares no kernel");
}

TEST_F(KernelFiles, GuessMissingTypesAndConstantsButNotFunctions)
{
    const KernelFile file = read("kernel void k(global T* a) { local T tile[TILE_SIZE]; a[0] = tile[0]; }");
    EXPECT_EQ(file.guessedDefines, (std::vector<std::string>{"-DT=float", "-DTILE_SIZE=16"}));
    EXPECT_EQ(signaturesOf(file), "k(float* a)1 ");
    EXPECT_CONTAINS(refusalOf("kernel void k(global T* a) {\n a[0] = OP(a[1]); }"), "with -D");
}

TEST_F(KernelFiles, KeepTheSignatureOfAKernelThatOnlyItsVendorCompiles)
{
    const KernelFile file = read("kernel void k(global int* a) {\n a[get_global_id(1)] = vendor_dot(1, 2); }");
    EXPECT_EQ(signaturesOf(file), "k(int* a)2 ");
    EXPECT_CONTAINS(file.fault, "k.cl:2: ");
}

TEST(DefineOption, HasNoBlanks)
{
    EXPECT_EQ(defineOption("SIGN=-1"), "-DSIGN=-1");
    EXPECT_EQ(defineOption("OP(a, b)=a + b"), "-DOP(a,b)=a+b");
    EXPECT_CONTAINS(messageOf([] { defineOption("T=unsigned int"); }), "needs a blank");
    EXPECT_CONTAINS(messageOf([] { defineOption("=1"); }), "defines no macro");
}

} // namespace
} // namespace ndtune::test
