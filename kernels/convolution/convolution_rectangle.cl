// Correlates a picture with a MATRIX_WIDTH x MATRIX_HEIGHT matrix, stored row by row, then divides by `scale`, rounds
// and saturates to OUTPUT, which is uchar or short. A scale of 0 stands for the sum of the matrix, or 1 where that is about 0.
// A work-item makes 8x4 pixels.

#include "../common/spans.clh"

#define ROWS 4

// Adding 1.5 * 2^23 rounds a float to a whole number in its lowest bits, for less than a conversion costs.
INLINE int8 roundedInto(float8 v, float least, float most)
{
    return as_int8(min(max(v, least), most) + 0x1.8p23f) - as_int(0x1.8p23f);
}

kernel void convolution_rectangle(global const uchar* restrict src, constant float* matrix, global OUTPUT* restrict dst,
                                  int scale, int width, int height)
{
    const int x = get_global_id(0) * 8;
    const int y = get_global_id(1) * ROWS;
    if (x >= width || y >= height)
        return;

    float8 sums[ROWS];
#pragma unroll
    for (int r = 0; r < ROWS; ++r)
        sums[r] = 0;

    // Each line is loaded once, and serves every row of the work-item that the matrix reaches it from.
#pragma unroll
    for (int line = 0; line < MATRIX_HEIGHT + ROWS - 1; ++line) {
        const int16 span = loadByteSpan8(src, x, y + line - MATRIX_HEIGHT / 2, width, height, MATRIX_WIDTH / 2);
#pragma unroll
        for (int i = 0; i < MATRIX_WIDTH; ++i) {
            const float8 pixels = shiftedFloats(span, i - MATRIX_WIDTH / 2);
#pragma unroll
            for (int r = 0; r < ROWS; ++r) {
                if (line - r >= 0 && line - r < MATRIX_HEIGHT)
                    sums[r] += matrix[(line - r) * MATRIX_WIDTH + i] * pixels;
            }
        }
    }

    float total = 0;
#pragma unroll
    for (int i = 0; i < MATRIX_WIDTH * MATRIX_HEIGHT; ++i)
        total += matrix[i];
    const float factor = 1 / (scale != 0 ? scale : fabs(total) > 1e-4f ? total : 1);

#pragma unroll
    for (int r = 0; r < ROWS; ++r) {
        if (y + r >= height)
            break;
        global OUTPUT* out = dst + (y + r) * width + x;
        if (sizeof(OUTPUT) == 1)
            storeBytes8(roundedInto(sums[r] * factor, 0, UCHAR_MAX), (global uchar*)out, width - x);
        else
            storeShorts8(roundedInto(sums[r] * factor, SHRT_MIN, SHRT_MAX), (global short*)out, width - x);
    }
}
