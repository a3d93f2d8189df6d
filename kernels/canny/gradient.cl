// Canny's first step: each pixel's Sobel gradient, as 4 * (|gx| + |gy|) + its sector. A work-item makes 8x4 pixels.
// The sectors are 0 across, 1 down, 2 down and to the right, and 3 down and to the left.

#include "../common/spans.clh"

#define ROWS 4
// Rounded to 15 bits, so that its products with gradients are exact. The tangent of 67.5 degrees is 2 more.
#define TAN_22_5 (13573 / 32768.0f)

kernel void canny_gradient(global const uchar* restrict src, global short* restrict gradient, int width, int height)
{
    const int x = get_global_id(0) * 8;
    const int y = get_global_id(1) * ROWS;
    if (x >= width || y >= height)
        return;

    float8 differences[ROWS + 2];
    float8 smoothed[ROWS + 2];
#pragma unroll
    for (int r = 0; r < ROWS + 2; ++r) {
        const int16 span = loadByteSpan8(src, x, y + r - 1, width, height, 1);
        differences[r] = shiftedFloats(span, 1) - shiftedFloats(span, -1);
        smoothed[r] = shiftedFloats(span, 1) + shiftedFloats(span, -1) + 2 * shiftedFloats(span, 0);
    }

#pragma unroll
    for (int r = 0; r < ROWS; ++r) {
        const float8 gx = differences[r] + differences[r + 2] + 2 * differences[r + 1];
        const float8 gy = smoothed[r + 2] - smoothed[r];
        const float8 across = fabs(gx);
        const float8 down = fabs(gy);
        float8 sector = gx * gy < 0 ? (float8)(3) : (float8)(2);
        sector = down - 2 * across > across * TAN_22_5 ? (float8)(1) : sector;
        sector = down < across * TAN_22_5 ? (float8)(0) : sector;
        if (y + r < height)
            storeShorts8(convert_int8(4 * (across + down) + sector), gradient + (y + r) * width + x, width - x);
    }
}
