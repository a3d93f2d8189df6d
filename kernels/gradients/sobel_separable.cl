// The 5x5 and 7x7 Sobel gradients, by RADIUS 2 or 3. The horizontal pass differentiates each row for gx and smooths it
// for gy; the vertical pass does the opposite. WITH_X and WITH_Y choose the outputs; the others may be null.

#include "../common/spans.clh"

#if RADIUS == 2
typedef short Gradient;
#define storeGradients storeShorts4
#define SMOOTH(at) (at(-2) + at(2) + 4 * (at(-1) + at(1)) + 6 * at(0))
#define DIFFERENTIATE(at) (at(2) - at(-2) + 2 * (at(1) - at(-1)))
#else
// A 7x7 gradient reaches 163,200.
typedef int Gradient;
#define storeGradients storeInts4
#define SMOOTH(at) (at(-3) + at(3) + 6 * (at(-2) + at(2)) + 15 * (at(-1) + at(1)) + 20 * at(0))
#define DIFFERENTIATE(at) (at(3) - at(-3) + 4 * (at(2) - at(-2)) + 5 * (at(1) - at(-1)))
#endif

#define ROWS_ACROSS 2
#define ROWS_DOWN 8

// A work-item makes 8x2 pixels.
kernel void sobel_horizontal(global const uchar* restrict src, global short* restrict differences,
                             global short* restrict smoothed, int width, int height)
{
    const int x = get_global_id(0) * 8;
    const int y = get_global_id(1) * ROWS_ACROSS;
    if (x >= width || y >= height)
        return;

    int16 rows[ROWS_ACROSS];
#pragma unroll
    for (int r = 0; r < ROWS_ACROSS; ++r)
        rows[r] = loadByteSpan8(src, x, y + r, width, height, RADIUS);

#define ACROSS(dx) shifted(rows[r], dx)
#pragma unroll
    for (int r = 0; r < ROWS_ACROSS; ++r) {
        const int at = (y + r) * width + x;
        if (WITH_X && y + r < height)
            storeShorts8(DIFFERENTIATE(ACROSS), differences + at, width - x);
        if (WITH_Y && y + r < height)
            storeShorts8(SMOOTH(ACROSS), smoothed + at, width - x);
    }
}

INLINE void filterColumns(global const short* restrict src, global Gradient* restrict dst, bool smooth, int x, int y,
                          int width, int height)
{
    int4 rows[ROWS_DOWN + 2 * RADIUS];
#pragma unroll
    for (int r = 0; r < ROWS_DOWN + 2 * RADIUS; ++r) {
        const int4 pixels = loadShorts4(src + borderIndex(y + r - RADIUS, height) * width + x, width - x);
        rows[r] = readsAsZero(y + r - RADIUS, height) ? (int4)(0) : pixels;
    }

#define DOWN(dy) rows[r + RADIUS + dy]
#pragma unroll
    for (int r = 0; r < ROWS_DOWN; ++r) {
        if (y + r < height)
            storeGradients(smooth ? SMOOTH(DOWN) : DIFFERENTIATE(DOWN), dst + (y + r) * width + x, width - x);
    }
}

// A work-item makes 4x8 pixels.
kernel void sobel_vertical(global const short* restrict differences, global const short* restrict smoothed,
                           global Gradient* restrict gx, global Gradient* restrict gy, int width, int height)
{
    const int x = get_global_id(0) * 4;
    const int y = get_global_id(1) * ROWS_DOWN;
    if (x >= width || y >= height)
        return;

    if (WITH_X)
        filterColumns(differences, gx, true, x, y, width, height);
    if (WITH_Y)
        filterColumns(smoothed, gy, false, x, y, width, height);
}
