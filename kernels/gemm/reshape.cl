// Reshapes the matrices into the blocks that blocks.clh describes, padded with zeros. A work-item moves k0 steps of one
// lane. The layout comes as arguments, so that few builds serve every configuration.

#include "blocks.clh"

INLINE void store_lane(global real* to, uint pitch, const Layout layout, uint extent, uint lane, uint k_block,
                       const real* values)
{
    const uint block = lane / layout.lanes;
    const uint place = lane % layout.lanes;
    to += (size_t)block_row(layout, block, extent) * pitch + k_block * block_step(layout) + block_start(layout, block);
    if (transpose_rhs) {
        EACH(part, k0 / WIDTH(k0, 4))
            store(to + place * line_step(layout) + part * WIDTH(k0, 4), values + part * WIDTH(k0, 4), WIDTH(k0, 4));
    } else {
        EACH(k, k0)
            to[k * line_step(layout) + place] = values[k];
    }
}

kernel void reshape_lhs(global const real* restrict lhs, global real* restrict reshaped, const uint pitch,
                        const uint M, const uint K, const int lanes, const int share, const int interleave)
{
    const uint first = get_global_id(0) * k0;
    const uint row = get_global_id(1);
    if (first >= K || row / lanes * lanes >= M)
        return;

    lhs += (get_global_id(2) * M + row) * K + first;
    const int width = WIDTH(k0, K_ALIGNMENT);
    real values[k0] = {0};
    EACH(part, k0 / WIDTH(k0, K_ALIGNMENT)) {
        if (row < M && first + part * width < K)
            load(values + part * width, lhs + part * width, width);
    }
    const Layout layout = {lanes, share, interleave};
    store_lane(reshaped, pitch, layout, M, row, get_global_id(0), values);
}

kernel void reshape_rhs(global const real* restrict rhs, global real* restrict reshaped, const uint pitch,
                        const uint N, const uint K, const int lanes, const int share, const int interleave)
{
    const uint column = get_global_id(0);
    const uint first = get_global_id(1) * k0;
    if (first >= K || column / lanes * lanes >= N)
        return;

    rhs += (get_global_id(2) * K + first) * N + column;
    real values[k0];
    EACH(k, k0)
        values[k] = column < N && first + k < K ? rhs[(size_t)k * N] : 0;
    const Layout layout = {lanes, share, interleave};
    store_lane(reshaped, pitch, layout, N, column, get_global_id(1), values);
}
