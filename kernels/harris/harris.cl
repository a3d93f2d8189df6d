// The Harris corner score, det - k * trace^2 of the gradients' products summed over BLOCK x BLOCK pixels. Gradients are
// scaled by 1 / (4 * 255 * BLOCK), so the score does not grow with the block. A work-item makes 4x4 pixels.

#include "../common/spans.clh"

#define ROWS 4
#define RADIUS (BLOCK / 2)

// The sums of 3x3 Sobel gradients' products fit an int, and so are exact.
typedef struct {
    int4 xx, xy, yy;
} Products;

INLINE int4 sumAcross(int16 span)
{
    int4 sum = 0;
#pragma unroll
    for (int dx = -RADIUS; dx <= RADIUS; ++dx)
        sum += shifted(span, dx).lo;
    return sum;
}

kernel void harris_score(global const short* restrict gx, global const short* restrict gy, global float* restrict score,
                         float k, int width, int height)
{
    const int x = get_global_id(0) * 4;
    const int y = get_global_id(1) * ROWS;
    if (x >= width || y >= height)
        return;

    Products rows[ROWS + BLOCK - 1];
#pragma unroll
    for (int r = 0; r < ROWS + BLOCK - 1; ++r) {
        const int16 dx = loadShortSpan4(gx, x, y + r - RADIUS, width, height, RADIUS);
        const int16 dy = loadShortSpan4(gy, x, y + r - RADIUS, width, height, RADIUS);
        rows[r].xx = sumAcross(dx * dx);
        rows[r].xy = sumAcross(dx * dy);
        rows[r].yy = sumAcross(dy * dy);
    }

    const float scale = 1.0f / (1020 * BLOCK * 1020 * BLOCK);
#pragma unroll
    for (int r = 0; r < ROWS; ++r) {
        Products block = rows[r];
#pragma unroll
        for (int i = 1; i < BLOCK; ++i) {
            block.xx += rows[r + i].xx;
            block.xy += rows[r + i].xy;
            block.yy += rows[r + i].yy;
        }
        const float4 xx = convert_float4(block.xx) * scale;
        const float4 xy = convert_float4(block.xy) * scale;
        const float4 yy = convert_float4(block.yy) * scale;
        if (y + r < height)
            storeFloats4(xx * yy - xy * xy - k * (xx + yy) * (xx + yy), score + (y + r) * width + x, width - x);
    }
}
