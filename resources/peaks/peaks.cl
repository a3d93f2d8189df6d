// The kernels that measure a device's peaks. engine/session/peaks.cpp knows how much work each work-item does.

// NVIDIA's compiler fails on a kernel with no arguments when it is asked for their names.
kernel void nothing(int unused) {}

kernel void copy(global const float4* restrict from, global float4* restrict to)
{
    to[get_global_id(0)] = from[get_global_id(0)];
}

#ifdef DOUBLES
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double Real;
#elif LANES > 1
#define JOINED(a, b) a##b
#define VECTOR(lanes) JOINED(float, lanes)
typedef VECTOR(LANES) Real;
#else
typedef float Real;
#endif

#if LANES > 1
#define IS_NEGATIVE(x) any((x) < 0)
#else
#define IS_NEGATIVE(x) ((x) < 0)
#endif

#define STEP                                                                                                           \
    a = a * m + k, b = b * m + k, c = c * m + k, d = d * m + k, e = e * m + k, f = f * m + k, \
    g = g * m + k, h = h * m + k

// Eight independent chains of 256 multiply-adds. The result is never negative, but the compiler cannot know that.
kernel void multiply_add(global Real* never, float factor)
{
    const Real m = factor, k = 1 - factor;
    Real a = get_global_id(0), b = a + 1, c = a + 2, d = a + 3, e = a + 4, f = a + 5, g = a + 6, h = a + 7;
    for (int round = 0; round < 32; ++round)
        STEP, STEP, STEP, STEP, STEP, STEP, STEP, STEP;
    const Real sum = a + b + c + d + e + f + g + h;
    if (IS_NEGATIVE(sum))
        *never = sum;
}
