#include "engine/analysis/kernelfacts.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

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

} // namespace
} // namespace ndtune
