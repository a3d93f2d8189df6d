// The 3x3 Sobel gradients. A work-item makes 8x4 pixels. WITH_X and WITH_Y choose the outputs; the other may be null.

#include "../common/spans.clh"

#define ROWS 4

INLINE int8 differenceAcross(int16 span)
{
    return shifted(span, 1) - shifted(span, -1);
}

INLINE int8 smoothAcross(int16 span)
{
    return shifted(span, -1) + 2 * shifted(span, 0) + shifted(span, 1);
}

INLINE int8 sobelX(int16 above, int16 middle, int16 below)
{
    return differenceAcross(above) + 2 * differenceAcross(middle) + differenceAcross(below);
}

INLINE int8 sobelY(int16 above, int16 below)
{
    return smoothAcross(below) - smoothAcross(above);
}

kernel void sobel3x3(global const uchar* restrict src, global short* restrict gx, global short* restrict gy, int width,
                     int height)
{
    const int x = get_global_id(0) * 8;
    const int y = get_global_id(1) * ROWS;
    if (x >= width || y >= height)
        return;

    // Loading every row first keeps many reads in flight.
    int16 rows[ROWS + 2];
#pragma unroll
    for (int r = 0; r < ROWS + 2; ++r)
        rows[r] = loadByteSpan8(src, x, y + r - 1, width, height, 1);

#pragma unroll
    for (int r = 0; r < ROWS; ++r) {
        const int at = (y + r) * width + x;
        if (WITH_X && y + r < height)
            storeShorts8(sobelX(rows[r], rows[r + 1], rows[r + 2]), gx + at, width - x);
        if (WITH_Y && y + r < height)
            storeShorts8(sobelY(rows[r], rows[r + 2]), gy + at, width - x);
    }
}
