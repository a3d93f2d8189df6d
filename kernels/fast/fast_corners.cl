// FAST corners. A pixel is one where nine neighbours in a row, of the sixteen on a circle of radius 3, are all brighter
// or all darker than it by more than `threshold`. Its score is the highest threshold at which that holds.

#define BORDER zero
#include "../common/spans.clh"

#define ROWS 4

// The largest value that nine lanes in a row all reach, going round.
INLINE int bestArc(int16 v)
{
    const int16 two = min(v, v.s123456789abcdef0);
    const int16 four = min(two, two.s23456789abcdef01);
    const int16 eight = min(four, four.s456789abcdef0123);
    const int16 nine = min(eight, v.s89abcdef01234567);
    return largestOf(max(nine.lo, nine.hi));
}

INLINE int scoreAt(global const uchar* p, int w)
{
    const int16 circle = (int16)(p[-3 * w], p[-3 * w + 1], p[-2 * w + 2], p[-w + 3], p[3], p[w + 3], p[2 * w + 2],
                                 p[3 * w + 1], p[3 * w], p[3 * w - 1], p[2 * w - 2], p[w - 3], p[-3], p[-w - 3],
                                 p[-2 * w - 2], p[-3 * w - 1]);
    const int centre = p[0];
    return max(bestArc(circle - centre), bestArc(centre - circle)) - 1;
}

// Writes each corner's score, and 0 elsewhere. A work-item tests eight pixels.
kernel void fast_detect(global const uchar* restrict src, global uchar* restrict scores, int threshold, int width,
                        int height)
{
    const int x = get_global_id(0) * 8;
    const int y = get_global_id(1);
    if (x >= width || y >= height)
        return;

    const int at = y * width + x;
    storeBytes8(0, scores + at, width - x);
    if (y < 3 || y >= height - 3)
        return;

    // Any arc of nine holds north or south, and east or west. Few pixels pass that test.
    const int16 span = loadByteSpan8(src, x, y, width, height, 3);
    const int8 north = loadBytes8(src + at - 3 * width, width - x);
    const int8 south = loadBytes8(src + at + 3 * width, width - x);
    const int8 west = shifted(span, -3);
    const int8 east = shifted(span, 3);
    const int8 brighter = min(max(north, south), max(west, east)) - shifted(span, 0);
    const int8 darker = shifted(span, 0) - max(min(north, south), min(west, east));

    for (int lanes = bitsOf(max(brighter, darker) > threshold); lanes;) {
        const int lane = 31 - clz(lanes);
        lanes ^= 1 << lane;
        if (x + lane < 3 || x + lane >= width - 3)
            continue;
        const int score = scoreAt(src + at + lane, width);
        if (score >= threshold)
            scores[at + lane] = score;
    }
}

// Whether a block of 8 x ROWS pixels is all zeros, as most are.
INLINE bool isBlank(global const uchar* picture, int x, int y, int width, int height)
{
    uint2 bits = 0;
#pragma unroll
    for (int r = 0; r < ROWS; ++r)
        bits |= loadPackedBytes8(picture + min(y + r, height - 1) * width + x, width - x);
    return (bits.x | bits.y) == 0;
}

INLINE int8 largestOfThree(int16 span)
{
    return max(max(shifted(span, -1), shifted(span, 1)), shifted(span, 0));
}

// Keeps the scores that beat all eight neighbours. A work-item makes 8x4 pixels.
kernel void fast_suppress(global const uchar* restrict scores, global uchar* restrict peaks, int width, int height)
{
    const int x = get_global_id(0) * 8;
    const int y = get_global_id(1) * ROWS;
    if (x >= width || y >= height)
        return;

    if (isBlank(scores, x, y, width, height)) {
        for (int r = 0; r < ROWS && y + r < height; ++r)
            storeBytes8(0, peaks + (y + r) * width + x, width - x);
        return;
    }

    int16 rows[ROWS + 2];
#pragma unroll
    for (int r = 0; r < ROWS + 2; ++r)
        rows[r] = loadByteSpan8(scores, x, y + r - 1, width, height, 1);

#pragma unroll
    for (int r = 0; r < ROWS; ++r) {
        const int8 own = shifted(rows[r + 1], 0);
        const int8 beside = max(shifted(rows[r + 1], -1), shifted(rows[r + 1], 1));
        const int8 around = max(beside, max(largestOfThree(rows[r]), largestOfThree(rows[r + 2])));
        if (y + r < height)
            storeBytes8(own & (own > around), peaks + (y + r) * width + x, width - x);
    }
}

// Appends x, y and score for each peak, in no fixed order. `count` starts at 0, and counts past `capacity` too.
// A work-item looks at 8x4 pixels.
kernel void fast_collect(global const uchar* restrict peaks, global ushort4* restrict keypoints, global uint* count,
                         uint capacity, int width, int height)
{
    const int x = get_global_id(0) * 8;
    const int y = get_global_id(1) * ROWS;
    if (x >= width || y >= height)
        return;

    if (isBlank(peaks, x, y, width, height))
        return;

    uint found = 0;
#pragma unroll
    for (int r = 0; r < ROWS; ++r) {
        const int8 row = loadBytes8(peaks + min(y + r, height - 1) * width + x, width - x);
        found |= y + r < height ? (uint)bitsOf(row != 0) << 8 * r : 0;
    }

    for (uint slot = atomic_add(count, popcount(found)); found && slot < capacity; ++slot) {
        const int bit = 31 - clz(found);
        found ^= 1u << bit;
        const int2 place = (int2)(x + bit % 8, y + bit / 8);
        keypoints[slot] = (ushort4)(place.x, place.y, peaks[place.y * width + place.x], 0);
    }
}
