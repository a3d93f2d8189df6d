// Kernels with known answers. twins.cu compiles this same text as CUDA.

#ifndef __CUDACC__
#define KERNEL kernel
#define GLOBAL global
#define LOCAL local
#endif

#define N 4096
#define X ((int)get_global_id(0))
#define Y ((int)get_global_id(1))

KERNEL void copy(GLOBAL const float* in, GLOBAL float* out)
{
    out[Y * N + X] = in[Y * N + X];
}

KERNEL void transpose(GLOBAL const float* in, GLOBAL float* out)
{
    out[X * N + Y] = in[Y * N + X];
}

KERNEL void strided(GLOBAL const float* in, GLOBAL float* out)
{
    out[Y * N + X] = in[3 * (Y * N + X) + 1];
}

KERNEL void tiled(GLOBAL const float* in, GLOBAL float* out)
{
    LOCAL float tile[32][32];
    const int x = get_local_id(0), y = get_local_id(1);
    tile[y][x] = in[Y * N + X];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[(X - x + y) * N + Y - y + x] = tile[x][y];
}

KERNEL void hoarding(GLOBAL const float* in, GLOBAL float* out)
{
    LOCAL float room[8192];
    const int x = get_local_id(0);
    room[2 * x] = in[Y * N + X];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[Y * N + X] = room[2 * (x ^ 1)];
}

KERNEL void divergent(GLOBAL const float* in, GLOBAL float* out)
{
    float v = in[Y * N + X];
    for (int n = 0; n < (X % 4 == 0 ? 400 : 4); ++n)
        v = v * v + 0.125f;
    out[Y * N + X] = v;
}

#define HOLDING(count)                                                                                                 \
    float held[count];                                                                                                 \
    _Pragma("unroll") for (int n = 0; n < count; ++n) held[n] = in[n * N + X];                                         \
    for (int round = 0; round < 2 + Y % 2; ++round) {                                                                  \
        _Pragma("unroll") for (int n = 0; n < count; ++n) held[n] = held[n] * held[(n + 7) % count] + 0.125f;          \
    }                                                                                                                  \
    float sum = 0;                                                                                                     \
    _Pragma("unroll") for (int n = 0; n < count; ++n) sum += held[n];                                                  \
    out[Y * N + X] = sum;

KERNEL void crowded(GLOBAL const float* in, GLOBAL float* out)
{
    HOLDING(64)
}

KERNEL void spilling(GLOBAL const float* in, GLOBAL float* out)
{
    HOLDING(320)
}
