// A 5x5 Gaussian blur, as a pass along the rows and a pass down the columns.

#include "../common/borders.clh"

#define ROWS 4

INLINE float4 weigh(float4 a, float4 b, float4 c, float4 d, float4 e)
{
    return 0.0625f * (a + e) + 0.25f * (b + d) + 0.375f * c;
}

// A work-item makes 4x1 pixels.
kernel void blur_horizontal(global const float* restrict src, global float* restrict dst, int width, int height)
{
    const int x = get_global_id(0) * 4;
    const int y = get_global_id(1);
    if (x >= width || y >= height)
        return;

#define AT(dx) PIXEL_AT(row, x + dx, width)
    global const float* row = src + y * width;
    const float4 own = ALIGNED || x + 4 <= width ? loadFloats4(row + x, 4) : (float4)(AT(0), AT(1), AT(2), AT(3));
    const float8 span = (float8)(AT(-2), AT(-1), own, AT(4), AT(5));
    storeFloats4(weigh(span.s0123, span.s1234, own, span.s3456, span.s4567), dst + y * width + x, width - x);
}

// A work-item makes 4x4 pixels from eight rows.
kernel void blur_vertical(global const float* restrict src, global float* restrict dst, int width, int height)
{
    const int x = get_global_id(0) * 4;
    const int y = get_global_id(1) * ROWS;
    if (x >= width || y >= height)
        return;

    float4 rows[ROWS + 4];
#pragma unroll
    for (int r = 0; r < ROWS + 4; ++r) {
        const float4 pixels = loadFloats4(src + borderIndex(y + r - 2, height) * width + x, width - x);
        rows[r] = readsAsZero(y + r - 2, height) ? (float4)(0) : pixels;
    }

#pragma unroll
    for (int r = 0; r < ROWS; ++r) {
        const float4 blurred = weigh(rows[r], rows[r + 1], rows[r + 2], rows[r + 3], rows[r + 4]);
        if (y + r < height)
            storeFloats4(blurred, dst + (y + r) * width + x, width - x);
    }
}
