// One step of a Gaussian pyramid: a [1 4 6 4 1] filter each way, keeping the even columns and rows.

#include "../common/spans.clh"

#define ROWS 4

// Halves the width. `width` is the source's, which ALIGNED speaks of. A work-item makes 4x4 sums.
kernel void pyramid_horizontal(global const uchar* restrict src, global short* restrict dst, int width, int height)
{
    const int x = get_global_id(0) * 4;
    const int y = get_global_id(1) * ROWS;
    const int halfWidth = (width + 1) / 2;
    if (x >= halfWidth || y >= height)
        return;

    int16 rows[ROWS];
#pragma unroll
    for (int r = 0; r < ROWS; ++r)
        rows[r] = loadByteSpan8(src, 2 * x, min(y + r, height - 1), width, height, 2);

#pragma unroll
    for (int r = 0; r < ROWS; ++r) {
        const int16 span = rows[r];
        const int4 sums = span.s2468 + span.s68ac + 4 * (span.s3579 + span.s579b) + 6 * span.s468a;
        if (y + r < height)
            storeShorts4(sums, dst + (y + r) * halfWidth + x, halfWidth - x);
    }
}

// Halves the height, and scales the sums back to bytes. `height` is the source's. A work-item makes 8x2 pixels.
kernel void pyramid_vertical(global const short* restrict src, global uchar* restrict dst, int width, int height)
{
    const int x = get_global_id(0) * 8;
    const int y = get_global_id(1) * 2;
    const int halfHeight = (height + 1) / 2;
    if (x >= width || y >= halfHeight)
        return;

    int8 rows[7];
#pragma unroll
    for (int r = 0; r < 7; ++r) {
        const int8 sums = loadShorts8(src + borderIndex(2 * y + r - 2, height) * width + x, width - x);
        rows[r] = readsAsZero(2 * y + r - 2, height) ? (int8)(0) : sums;
    }

#pragma unroll
    for (int r = 0; r < 2; ++r) {
        const int top = 2 * r;
        const int8 sums = rows[top] + rows[top + 4] + 4 * (rows[top + 1] + rows[top + 3]) + 6 * rows[top + 2];
        if (y + r < halfHeight)
            storeBytes8((sums + 128) >> 8, dst + (y + r) * width + x, width - x);
    }
}
