// Canny's last steps: weak pixels that touch an edge become edges, and the edges are painted.

#include "../common/vectors.clh"

#define ROWS 16

INLINE uint widened(uint bits)
{
    return bits | bits << 1 | bits >> 1;
}

// One word from each row, from the row above the tile to the row below it. Neighbouring tiles write meanwhile, so every
// access to the edges is atomic. At the picture's edge a row stands in for its missing neighbour, which changes nothing
// and needs no branch, so all the reads are in flight together.
INLINE void readColumn(uint* column, global uint* edges, int word, int y, int words, int height)
{
#pragma unroll
    for (int r = 0; r < ROWS + 2; ++r)
        column[r] = atomic_or(edges + clamp(y + r - 1, 0, height - 1) * words + word, 0);
}

// Takes from `weak` the runs that touch `near`, and returns them.
INLINE uint takeTouching(uint* weak, uint near)
{
    uint taken = *weak & near;
    if (!taken)
        return 0;
    // Each step doubles the distance covered. `open` marks the ends of unbroken runs of that length.
    uint open = *weak;
#pragma unroll
    for (int distance = 1; distance < 32; distance *= 2) {
        taken |= open & taken >> distance;
        open &= open >> distance;
    }
    // Upwards, the carry of an addition does the same.
    taken |= *weak & ~(*weak + taken);
    *weak &= ~taken;
    return taken;
}

// A work-item follows edges through its tile of 32x16 bits as far as they go, in registers. Launch it again until
// `changed` stays 0, to carry them from tile to tile. How far one launch gets depends on the order of the work-items;
// where the launches end does not.
kernel void canny_trace(global uint* edges, global uint* weak, global uint* changed, int words, int height)
{
    const int word = get_global_id(0);
    const int y = get_global_id(1) * ROWS;
    if (word >= words || y >= height)
        return;

    uint before[ROWS];
    uint waiting[ROWS];
    uint anyWaiting = 0;
#pragma unroll
    for (int r = 0; r < ROWS; ++r) {
        const uint bits = weak[min(y + r, height - 1) * words + word];
        waiting[r] = before[r] = y + r < height ? bits : 0;
        anyWaiting |= waiting[r];
    }
    if (!anyWaiting)
        return;

    uint own[ROWS + 2];
    uint left[ROWS + 2] = {0};
    uint right[ROWS + 2] = {0};
    readColumn(own, edges, word, y, words, height);
    if (anyWaiting & 1 && word > 0)
        readColumn(left, edges, word - 1, y, words, height);
    if (anyWaiting >> 31 && word + 1 < words)
        readColumn(right, edges, word + 1, y, words, height);

    // The columns that each row's edges touch.
    uint reach[ROWS + 2];
#pragma unroll
    for (int r = 0; r < ROWS + 2; ++r)
        reach[r] = widened(own[r]) | left[r] >> 31 | right[r] << 31;

    for (uint progress = 1; progress;) {
        progress = 0;
        // Down the tile, then up again.
#pragma unroll
        for (int step = 0; step < 2 * ROWS - 2; ++step) {
            const int r = step < ROWS ? step : 2 * ROWS - 2 - step;
            const uint taken = takeTouching(&waiting[r], reach[r] | reach[r + 1] | reach[r + 2]);
            reach[r + 1] |= widened(taken);
            progress |= taken;
        }
    }

    uint anyTaken = 0;
#pragma unroll
    for (int r = 0; r < ROWS; ++r) {
        const uint taken = before[r] & ~waiting[r];
        if (taken) {
            atomic_or(edges + (y + r) * words + word, taken);
            weak[(y + r) * words + word] = waiting[r];
        }
        anyTaken |= taken;
    }
    if (anyTaken)
        atomic_or(changed, 1);
}

// Edges become 255 and all else 0. A work-item makes 8x4 pixels.
kernel void canny_paint(global const uint* restrict edges, global uchar* restrict dst, int width, int height, int words)
{
    const int x = get_global_id(0) * 8;
    const int y = get_global_id(1) * 4;
    if (x >= width || y >= height)
        return;

    int bits[4];
#pragma unroll
    for (int r = 0; r < 4; ++r)
        bits[r] = ((global const uchar*)edges)[min(y + r, height - 1) * words * 4 + x / 8];

#pragma unroll
    for (int r = 0; r < 4; ++r) {
        const int8 isEdge = (bits[r] & (int8)(1, 2, 4, 8, 16, 32, 64, 128)) != 0;
        if (y + r < height)
            storeBytes8(isEdge & 255, dst + (y + r) * width + x, width - x);
    }
}
