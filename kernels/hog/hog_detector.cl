// A linear classifier over every window of a HOG descriptor, one cell apart. `weights` is laid out
// [block y][block x][bin][the block's cells] over one window.
//
// Each window whose score passes `threshold` appends its left, its top (both in pixels) and its score to `detections`,
// in no fixed order. `count` starts at 0, and counts past `capacity` too. A work-item scores one window.

#define BINS 9

kernel void hog_classify(global const float4* restrict descriptor, global const float4* restrict weights,
                         global float4* restrict detections, global uint* count, uint capacity, float threshold,
                         int blocksX, int blocksY, int windowBlocksX, int windowBlocksY)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x + windowBlocksX > blocksX || y + windowBlocksY > blocksY)
        return;

    float4 sums = 0;
    for (int row = y; row < y + windowBlocksY; ++row) {
        for (int column = x; column < x + windowBlocksX; ++column) {
#pragma unroll
            for (int bin = 0; bin < BINS; ++bin)
                sums += descriptor[(bin * blocksY + row) * blocksX + column] * weights[bin];
            weights += BINS;
        }
    }

    const float score = sums.x + sums.y + sums.z + sums.w;
    if (score > threshold) {
        const uint slot = atomic_inc(count);
        if (slot < capacity)
            detections[slot] = (float4)(x * 8, y * 8, score, 0);
    }
}
