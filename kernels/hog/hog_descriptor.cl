// Histograms of oriented gradients: cells of 8x8 pixels, nine bins over 180 degrees, and blocks of 2x2 cells, one cell
// apart. Pixels past the last whole cell serve only as neighbours.
//
// Each bin is a plane of its own, so that neighbouring work-items read and write side by side:
//   cells       [bin][cell y][cell x]
//   descriptor  [bin][block y][block x][the block's cells, row by row]

#include "../common/spans.clh"
#include "../gradients/angle.clh"

#define BINS 9

enum { l2hys, l2, l1 }; // NORM

// A work-item bins one cell. Each gradient's length is shared between the two nearest bins, centred on 10, 30, ... degrees.
kernel void hog_binning(global const uchar* restrict src, global float* restrict cells, int width, int height)
{
    const int2 cell = (int2)(get_global_id(0), get_global_id(1));
    const int2 count = (int2)(width, height) / 8;
    if (cell.x >= count.x || cell.y >= count.y)
        return;

    float4 bins[BINS];
#pragma unroll
    for (int bin = 0; bin < BINS; ++bin)
        bins[bin] = 0;

    const int2 corner = cell * 8;
    int16 above = loadByteSpan8(src, corner.x, corner.y - 1, width, height, 0);
    int16 middle = loadByteSpan8(src, corner.x, corner.y, width, height, 1);
    for (int y = corner.y; y < corner.y + 8; ++y) {
        const int16 below = loadByteSpan8(src, corner.x, y + 1, width, height, 1);
        const float8 gx = convert_float8(shifted(middle, 1) - shifted(middle, -1));
        const float8 gy = convert_float8(shifted(below, 0) - shifted(above, 0));
        const float8 lengths = native_sqrt(gx * gx + gy * gy);
        const float8 turns = halfTurns(gx, gy);
        const float8 place = (turns >= 1 ? turns - 1 : turns) * BINS - 0.5f;

        // Weighing every bin keeps the histogram in registers; indexing it by the angle would not.
#pragma unroll
        for (int bin = 0; bin < BINS; ++bin) {
            float8 away = fabs(place - bin);
            if (bin == 0 || bin == BINS - 1)
                away = min(away, BINS - away);
            const float8 shares = max(1 - away, 0.0f) * lengths;
            bins[bin] += shares.lo + shares.hi;
        }
        above = middle;
        middle = below;
    }

#pragma unroll
    for (int bin = 0; bin < BINS; ++bin)
        cells[(bin * count.y + cell.y) * count.x + cell.x] = dot(bins[bin], (float4)(1));
}

// `least` is added to the norm, or to its square for L2, so that an empty block stays empty.
INLINE void normalise(float4* block, float least)
{
    float4 sums = 0;
#pragma unroll
    for (int bin = 0; bin < BINS; ++bin)
        sums += NORM == l1 ? block[bin] : block[bin] * block[bin];
    const float sum = dot(sums, (float4)(1)) + least;
    const float factor = NORM == l1 ? 1 / sum : rsqrt(sum);
#pragma unroll
    for (int bin = 0; bin < BINS; ++bin)
        block[bin] *= factor;
}

// A work-item makes one block.
kernel void hog_normalise(global const float* restrict cells, global float4* restrict descriptor, int cellsX, int cellsY)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= cellsX - 1 || y >= cellsY - 1)
        return;

    float4 block[BINS];
#pragma unroll
    for (int bin = 0; bin < BINS; ++bin) {
        global const float* first = cells + (bin * cellsY + y) * cellsX + x;
        block[bin] = (float4)(first[0], first[1], first[cellsX], first[cellsX + 1]);
    }

    normalise(block, 1);
    if (NORM == l2hys) {
#pragma unroll
        for (int bin = 0; bin < BINS; ++bin)
            block[bin] = min(block[bin], 0.2f);
        normalise(block, 1e-6f);
    }

#pragma unroll
    for (int bin = 0; bin < BINS; ++bin)
        descriptor[(bin * (cellsY - 1) + y) * (cellsX - 1) + x] = block[bin];
}
