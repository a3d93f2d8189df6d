#include "engine/analysis/kernelfacts.h"

#include "engine/base/text.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>

namespace ndtune {
namespace {

using Kind = ArgumentFacts::Kind;

TEST(KernelFacts, GivesTheRealTypesOfArguments)
{
    const KernelFacts facts = kernelFacts({R"(
        #define VEC(type, n) type##n
        #define WIDE(type, n) VEC(type, n)
        typedef struct { int count; float3 at; } Ray;
        void helper(void) {}
        __kernel __attribute__((reqd_work_group_size(2 * 4, N, 1)))
        void k(__global const WIDE(T, N)* in, __local uint* scratch, Ray ray, __write_only image2d_t out, sampler_t s,
               __constant short table[]) {})",
                                           "-DT=float -D N=4 -cl-mad-enable"},
                                          "k");
    ASSERT_EQ(facts.arguments.size(), 6U);
    EXPECT_EQ(facts.place.file, "source");
    EXPECT_EQ(facts.requiredSize, (Size3{8, 4, 1}));
    EXPECT_EQ(facts.arguments[0].typeName, "float4");
    EXPECT_TRUE(facts.arguments[0].readOnly);
    EXPECT_EQ(facts.arguments[1].kind, Kind::Local);
    EXPECT_EQ(facts.arguments[2].bytes, 32U);
    ASSERT_EQ(facts.arguments[2].members.size(), 2U);
    EXPECT_EQ(facts.arguments[2].members[1].offset, 16U);
    EXPECT_EQ(facts.arguments[3].typeName, "image2d_t");
    EXPECT_FALSE(facts.arguments[3].readOnly);
    EXPECT_EQ(facts.arguments[4].kind, Kind::Sampler);
    EXPECT_EQ(facts.arguments[5].typeName, "short");
    EXPECT_TRUE(facts.arguments[5].readOnly);
}

TEST(KernelFacts, NamesTheUsersLineOfAnError)
{
    try {
        kernelFacts({"#line 7 \"ops/a.cl\"\n__kernel void k(__global T* a) {}"}, "k");
        FAIL();
    } catch (const AnalyserError& error) {
        EXPECT_EQ(error.cause(), AnalyserError::Cause::Refused);
        EXPECT_THAT(error.what(), testing::StartsWith("ops/a.cl:7: unknown type name 'T'"));
    }
}

TEST(KernelFacts, FollowsTheDevicesExtensions)
{
    const std::string text = "#ifdef cl_khr_fp64\ntypedef double real;\n#else\ntypedef float real;\n#endif\n"
                             "__kernel void k(real a) {}";
    EXPECT_EQ(kernelFacts({text, "", "cl_khr_fp64 cl_vendor_thing"}, "k").arguments[0].typeName, "double");
    EXPECT_EQ(kernelFacts({text, "-cl-std=CL3.0", "cl_khr_fp64"}, "k").arguments[0].typeName, "double");
    EXPECT_EQ(kernelFacts({text, "", "cl_khr_fp16"}, "k").arguments[0].typeName, "float");
}

KernelFacts factsOf(const std::string& text)
{
    return kernelFacts({text}, "k");
}

/// "bound 0, stride 1 of 2", sorted.
std::string usesOf(const ArgumentFacts& argument)
{
    constexpr std::array roles{"bound", "loop", "stride", "offset", "divisor", "condition"};
    std::set<std::string> uses;
    for (const ScalarUse& use : argument.uses)
        uses.insert(roles.at(static_cast<std::size_t>(use.role)) + (use.axis ? " " + std::to_string(*use.axis) : "") +
                    (use.buffer ? " of " + std::to_string(*use.buffer) : ""));
    return join({uses.begin(), uses.end()}, ", ");
}

TEST(KernelFacts, FollowsPointersThroughMacrosStructuresAndHelpers)
{
    const KernelFacts facts = factsOf(R"(
        #define VIEW(n) global uchar* n, uint n##_step, uint n##_first
        #define AT(view, dx) (*(global float*)(view.start + 4 * (dx)))
        typedef struct { int unused; global uchar* start; } View;
        void move(View* view, uint step, int axis) { view->start += get_global_id(axis) * step; }
        View viewOf(global uchar* data, uint step, uint first) {
            View view = {.start = data + first};
            move(&view, step, 1);
            return view;
        }
        kernel void k(VIEW(in), VIEW(out), int2 shape, int taps, global int* where, global int* count, global int* idle) {
            const int x = get_global_id(0);
            if (x >= shape.x) return;
            const View from = viewOf(in, in_step, in_first), to = viewOf(out, out_step, out_first);
            float sum = 0;
            for (int tap = 0; tap < taps; ++tap)
                sum += AT(from, where[tap]);
            AT(to, x) = sum;
            atomic_inc(count);
        })");
    const auto& arguments = facts.arguments;
    EXPECT_EQ(facts.dimensions, 2U);
    EXPECT_FALSE(facts.dependsOnGroup());
    EXPECT_TRUE(arguments[0].read && !arguments[0].written);
    EXPECT_EQ(arguments[0].accessedAs, ElementType{Scalar::Float});
    EXPECT_TRUE(!arguments[3].read && arguments[3].written);
    EXPECT_EQ(usesOf(arguments[1]), "stride 1 of 0");
    EXPECT_EQ(usesOf(arguments[5]), "offset of 3");
    EXPECT_EQ(usesOf(arguments[6]), "bound 0");
    EXPECT_EQ(usesOf(arguments[7]), "loop");
    EXPECT_TRUE(arguments[8].holdsIndices && !arguments[0].holdsIndices);
    EXPECT_TRUE(arguments[9].atomic && arguments[9].written);
    EXPECT_FALSE(arguments[10].read || arguments[10].written);
    ASSERT_EQ(facts.atomics.size(), 1U);
    EXPECT_EQ(facts.atomics[0].line, 19U);
}

TEST(KernelFacts, TellsWhetherTheResultDependsOnTheGroup)
{
    const std::pair<const char*, bool> cases[] = {
        {"a[get_group_id(0) * get_local_size(0) + get_local_id(0)] = get_num_groups(0) * get_local_size(0);", false},
        {"int unused = get_local_id(0); a[get_global_id(0)] = 1;", false},
        {"a[get_group_id(0) * 64 + get_local_id(0)] = 1;", true},
        {"a[get_global_id(0)] = sin((float)get_local_id(0));", true},
        {"int t[2] = {0, 0}; t[1] = get_local_id(0); a[get_global_id(0)] = t[1] - t[0];", true},
        {"int t[2] = {get_local_id(0), get_global_id(0)}; a[t[1]] = 1;", false},
        {"int t[2] = {0, get_local_id(0)}; a[get_global_id(0)] = t[a[0]];", true},
        {"int t[2] = {0, get_local_id(0)}; int* p = &t[0]; a[get_global_id(0)] = p[1];", true},
        {"int t[2] = {0, get_local_id(0)}; a[get_global_id(0)] = vload2(0, &t[0]).y;", true},
        {"int t[2] = {[1] = get_local_id(0), [0] = 0}; a[get_global_id(0)] = t[1];", true},
        {"int t[2] = {0, 0}; vstore2((int2)(0, get_local_id(0)), 0, t); a[get_global_id(0)] = t[1];", true},
        {"int t[4] = {0, 0, 0, 0}; for (int i = 0; i < 9; ++i) { a[i] = t[3]; t[i % 4] = get_local_id(0); }", true},
        {"int t[4] = {0, 0, 0, 0}; for (int i = 0; i < 9; ++i) { a[i] = t[0]; t[0] = t[1]; t[1] = t[2]; t[2] = t[3]; "
         "t[3] = get_local_id(0); }",
         true},
        {"int x = 0, y = 0, z = 0, w = 0; for (int i = 0; i < 9; ++i) { x = y; y = z; z = w; w = get_local_id(0); } "
         "a[0] = x;",
         true},
        {"int x = 0; for (int i = 0;; ++i) if (i == 7) { x = get_group_id(0); break; } a[0] = x;", true},
        {"int x = 0; switch (a[1]) { case 1: x = get_local_size(0); break; default: x = 2; } a[0] = x;", true},
        {"int x = 0; again: a[0] = x; x = get_local_id(0); if (a[1]) goto again;", true},
        {"a[get_global_id(0)] = sub_group_reduce_add(1);", true},
        {"a[get_global_id(0)] = work_group_reduce_add(1);", true},
    };
    for (const auto& [body, depends] : cases)
        EXPECT_EQ(factsOf(std::string("kernel void k(global int* a) {") + body + "}").dependsOnGroup(), depends)
            << body;
}

TEST(KernelFacts, FindsTheGroupThatAKernelIsWrittenFor)
{
    const std::pair<const char*, Size3> cases[] = {
        {"local int t[16][8]; t[y][x] = 1;", {8, 16, 0}},
        {"local int t[18][18]; t[y + 1][x + 1] = 1; a[0] = t[y + 2][x + 2];", {16, 16, 0}},
        {"local int s[10], t[16][16]; if (x < 10) s[x] = 1; t[y][x] = 1;", {16, 16, 0}},
        {"local int t[16 * 17]; t[y * 17 + x] = 1;", {16, 16, 0}},
        {"local int t[32][32]; t[y][x] = a[(get_group_id(1) * 16 + y) * n + get_group_id(0) * 16 + x];", {16, 16, 0}},
        {"for (int i = 0; i < 32; i += 8) a[(get_group_id(1) * 32 + y + i) * n + get_group_id(0) * 32 + x] = 1;",
         {32, 8, 0}},
        {"local int t[64]; t[x] = a[get_group_id(0) * 62 + x];", {64, 0, 0}},
        {"for (int i = 0; i < 5; i += 2) a[y * get_local_size(0) + x + i] = 1;", {}},
        {"for (int i = x; i < n; i += 64) a[get_group_id(0) * n + i] = 1;", {64, 0, 0}},
        {"for (int i = x; i < n; i += get_local_size(0)) a[get_group_id(0) * n + i] = 1;", {}},
    };
    for (const auto& [body, size] : cases) {
        const std::string start = "kernel void k(global int* a, int n) { int x = get_local_id(0), y = get_local_id(1);";
        EXPECT_EQ(factsOf(start + body + "}").impliedSize, size) << body;
    }
}

TEST(KernelFacts, FindsResultsForEachGroupAndTheLinesOfItsUses)
{
    const KernelFacts facts = factsOf(R"(#define SYNC barrier(CLK_LOCAL_MEM_FENCE)
        kernel void k(global float* in, global float* partial, local float* work) {
            work[get_local_id(0)] = in[get_global_id(0)];
            SYNC;
            partial[get_group_id(0)] = work[0];
        })");
    EXPECT_EQ(facts.perGroupOutputs, std::vector<std::size_t>{1});
    ASSERT_EQ(facts.groupUses.size(), 4U);
    EXPECT_EQ(facts.groupUses[1].kind, GroupUse::Kind::Barrier);
    EXPECT_EQ(facts.groupUses[1].place.line, 4U);
}

TEST(KernelFacts, TellsHowImagesAreReadAndWritten)
{
    const KernelFacts facts = factsOf("kernel void k(read_only image2d_t a, write_only image2d_t b) {"
                                      "write_imagef(b, (int2)0, convert_float4(read_imageui(a, (int2)0))); }");
    EXPECT_EQ(facts.arguments[0].accessedAs, (ElementType{Scalar::UInt, 4}));
    EXPECT_EQ(facts.arguments[1].accessedAs, (ElementType{Scalar::Float, 4}));
}

} // namespace
} // namespace ndtune
