// Central differences, [-1 0 1]. A work-item makes 8x4 pixels. WITH_X and WITH_Y choose the outputs; the other may be
// null.

#include "../common/spans.clh"

#define ROWS 4

kernel void derivative(global const uchar* restrict src, global short* restrict gx, global short* restrict gy,
                       int width, int height)
{
    const int x = get_global_id(0) * 8;
    const int y = get_global_id(1) * ROWS;
    if (x >= width || y >= height)
        return;

    int16 rows[ROWS + 2];
#pragma unroll
    for (int r = 0; r < ROWS + 2; ++r)
        rows[r] = loadByteSpan8(src, x, y + r - 1, width, height, WITH_X && r >= 1 && r <= ROWS ? 1 : 0);

#pragma unroll
    for (int r = 0; r < ROWS; ++r) {
        const int at = (y + r) * width + x;
        if (WITH_X && y + r < height)
            storeShorts8(shifted(rows[r + 1], 1) - shifted(rows[r + 1], -1), gx + at, width - x);
        if (WITH_Y && y + r < height)
            storeShorts8(shifted(rows[r + 2], 0) - shifted(rows[r], 0), gy + at, width - x);
    }
}
