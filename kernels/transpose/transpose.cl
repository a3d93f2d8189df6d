// Swaps rows and columns. A work-item turns one 4x4 block in its registers, so it reads and writes whole vectors.
// Neighbours in x read side by side and neighbours in y write side by side: the group's shape decides the speed.

#include "../common/vectors.clh"

kernel void transpose(global const float* restrict src, global float* restrict dst, int width, int height)
{
    const int x = get_global_id(0) * 4;
    const int y = get_global_id(1) * 4;
    if (x >= width || y >= height)
        return;

    float4 rows[4];
#pragma unroll
    for (int r = 0; r < 4; ++r)
        rows[r] = loadFloats4(src + min(y + r, height - 1) * width + x, width - x);

    const float16 block = (float16)(rows[0], rows[1], rows[2], rows[3]);
    const float4 columns[4] = {block.s048c, block.s159d, block.s26ae, block.s37bf};
#pragma unroll
    for (int c = 0; c < 4; ++c) {
        if (ALIGNED || x + c < width)
            storeFloats4(columns[c], dst + (x + c) * height + y, height - y);
    }
}
