// dst(x, y) is the sum of the pixels from (0, 0) to (x, y), both included.
//
// Scanning whole rows and columns would leave a few thousand work-items to move all the data. So the picture is cut into
// tiles of 8x16 pixels, the horizontal and vertical passes scan only the tiles' edges, and the last stage fills each
// tile in from the sums on its left and above it. A row of tiles is a band.
//
//   tile_right, left  [tile column][y]   sums from the top of y's band down to y: of the tile, and of all before it
//   tile_bottom, top  [band][x]          sums of the band from the tile's left up to x, and of all above the band
//
// These four cover whole tiles, so they have no ragged edge.

#include "../common/vectors.clh"

#define TILE_HEIGHT 16
#define BATCH 16 // how many loads a scan keeps in flight

INLINE uint8 runningSums(uint8 v)
{
    v.s1 += v.s0;
    v.s2 += v.s1;
    v.s3 += v.s2;
    v.s4 += v.s3;
    v.s5 += v.s4;
    v.s6 += v.s5;
    v.s7 += v.s6;
    return v;
}

// Outside the picture a tile holds zeros.
INLINE uint8 loadTileRow(global const uchar* src, int x, int y, int width, int height)
{
    const uint8 pixels = as_uint8(loadBytes8(src + min(y, height - 1) * width + x, width - x));
    return y < height ? pixels : (uint8)(0);
}

// A work-item sums one tile.
kernel void integral_tiles(global const uchar* restrict src, global uint* restrict tile_right,
                           global uint* restrict tile_bottom, int width, int height, int columns, int bands)
{
    const int column = get_global_id(0);
    const int band = get_global_id(1);
    if (column >= columns || band >= bands)
        return;

    uint8 sums = 0;
    uint right[TILE_HEIGHT];
#pragma unroll
    for (int r = 0; r < TILE_HEIGHT; ++r) {
        sums += loadTileRow(src, column * 8, band * TILE_HEIGHT + r, width, height);
        const uint4 four = sums.lo + sums.hi;
        right[r] = four.x + four.y + four.z + four.w;
    }
    ((global uint16*)tile_right)[column * bands + band] = vload16(0, right);
    ((global uint8*)tile_bottom)[band * columns + column] = runningSums(sums);
}

// A work-item scans one row.
kernel void integral_horizontal(global const uint* restrict tile_right, global uint* restrict left, int columns,
                                int bands)
{
    const int y = get_global_id(0);
    const int rows = bands * TILE_HEIGHT;
    if (y >= rows)
        return;

    uint sum = 0;
    for (int first = 0; first < columns; first += BATCH) {
        uint steps[BATCH];
#pragma unroll
        for (int i = 0; i < BATCH; ++i)
            steps[i] = tile_right[min(first + i, columns - 1) * rows + y];
#pragma unroll
        for (int i = 0; i < BATCH; ++i) {
            if (first + i < columns)
                left[(first + i) * rows + y] = sum;
            sum += steps[i];
        }
    }
}

// A work-item scans one column.
kernel void integral_vertical(global const uint* restrict tile_bottom, global const uint* restrict left,
                              global uint* restrict top, int columns, int bands)
{
    const int x = get_global_id(0);
    const int pitch = columns * 8;
    if (x >= pitch)
        return;

    global const uint* leftOfBands = left + x / 8 * bands * TILE_HEIGHT + TILE_HEIGHT - 1;
    uint sum = 0;
    for (int first = 0; first < bands; first += BATCH) {
        uint steps[BATCH];
#pragma unroll
        for (int i = 0; i < BATCH; ++i) {
            const int band = min(first + i, bands - 1);
            steps[i] = tile_bottom[band * pitch + x] + leftOfBands[band * TILE_HEIGHT];
        }
#pragma unroll
        for (int i = 0; i < BATCH; ++i) {
            if (first + i < bands)
                top[(first + i) * pitch + x] = sum;
            sum += steps[i];
        }
    }
}

// A work-item fills in the left or right half of a tile, so that neighbours write side by side.
kernel void integral_combine(global const uchar* restrict src, global const uint* restrict left,
                             global const uint* restrict top, global uint* restrict dst, int width, int height,
                             int columns, int bands)
{
    const int x = get_global_id(0) * 4;
    const int band = get_global_id(1);
    if (x >= width || band >= bands)
        return;

    uint leftOfRows[TILE_HEIGHT];
    vstore16(((global const uint16*)left)[x / 8 * bands + band], 0, leftOfRows);
    uint4 sums = *(global const uint4*)(top + band * columns * 8 + x);

    uint8 rows[TILE_HEIGHT];
#pragma unroll
    for (int r = 0; r < TILE_HEIGHT; ++r)
        rows[r] = loadTileRow(src, x & ~7, band * TILE_HEIGHT + r, width, height);

#pragma unroll
    for (int r = 0; r < TILE_HEIGHT; ++r) {
        const int y = band * TILE_HEIGHT + r;
        const uint8 across = runningSums(rows[r]);
        sums += x & 4 ? across.hi : across.lo;
        if (y < height)
            storeInts4(as_int4(sums + leftOfRows[r]), (global int*)dst + y * width + x, width - x);
    }
}
