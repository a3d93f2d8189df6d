// Canny's second step keeps the pixels whose gradient is the largest along its own direction. Those above `high` are
// edges, and the others above `low` are weak. Both are planes of one bit a pixel, with rows of `words` 32-bit words.
// A work-item decides 8x4 pixels.

#define BORDER zero
#include "../common/spans.clh"

#define ROWS 4

// A magnitude beats another exactly where, with its sector cleared, it exceeds the other with its sector. A tie goes to
// the pixel on the left or above, so that a step two pixels wide leaves one line.
INLINE int8 isRidge(int16 above, int16 middle, int16 below)
{
    const int8 own = shifted(middle, 0);
    const int8 odd = (own & 1) != 0;
    const int8 straight = odd ? max(shifted(above, 0), shifted(below, 0) - 4)
                              : max(shifted(middle, -1), shifted(middle, 1) - 4);
    const int8 slanted = odd ? max(shifted(above, 1), shifted(below, -1)) : max(shifted(above, -1), shifted(below, 1));
    return (own & ~3) > ((own & 2) != 0 ? slanted : straight);
}

kernel void canny_suppress(global const short* restrict gradient, global uint* restrict edges,
                           global uint* restrict weak, int low, int high, int width, int height, int words)
{
    const int x = get_global_id(0) * 8;
    const int y = get_global_id(1) * ROWS;
    if (x >= words * 32 || y >= height)
        return;

    // Work-items past the picture's edge only clear the rest of the last word.
    int8 largest = 0;
    if (x < width) {
#pragma unroll
        for (int r = 0; r < ROWS; ++r)
            largest = max(largest, loadShorts8(gradient + min(y + r, height - 1) * width + x, width - x));
    }

    // Most of a picture is too flat to need more.
    int kept[ROWS] = {0};
    int strong[ROWS] = {0};
    if (largestOf(largest) >> 2 > low) {
        int16 rows[ROWS + 2];
#pragma unroll
        for (int r = 0; r < ROWS + 2; ++r)
            rows[r] = loadShortSpan8(gradient, x, y + r - 1, width, height, 1);
#pragma unroll
        for (int r = 0; r < ROWS; ++r) {
            const int8 own = shifted(rows[r + 1], 0);
            kept[r] = bitsOf(isRidge(rows[r], rows[r + 1], rows[r + 2]) & (own > 4 * low + 3));
            strong[r] = bitsOf(own > 4 * high + 3);
        }
    }

#pragma unroll
    for (int r = 0; r < ROWS; ++r) {
        const int at = (y + r) * words * 4 + x / 8;
        if (y + r < height) {
            ((global uchar*)edges)[at] = kept[r] & strong[r];
            ((global uchar*)weak)[at] = kept[r] & ~strong[r];
        }
    }
}
