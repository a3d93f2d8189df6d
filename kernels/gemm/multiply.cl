// dst = lhs * rhs, for M x K times K x N. A work-item keeps an m0 x n0 tile of dst in registers, and takes k0 steps
// along K at a time. The strategies differ only in where the blocks come from: LHS_RESHAPED and RHS_RESHAPED say which
// matrices reshape.cl has prepared. K_ALIGNMENT and N_ALIGNMENT are the greatest of 4, 2 and 1 that divides K and N.

#include "blocks.clh"

#define LEFT ((Layout){m0, v0, interleave_lhs})
#define RIGHT ((Layout){n0, h0, interleave_rhs})
#define K_WIDTH WIDTH(k0, K_ALIGNMENT)
#define N_WIDTH WIDTH(n0, N_ALIGNMENT)

// Where registers allow, the next blocks are fetched while these are multiplied.
#define PREFETCH (m0 * n0 + 2 * (m0 + n0) * k0 <= 200)

// A block in registers is indexed like this, as a reshaped one is stored.
#define AT(lane, k, lanes) (transpose_rhs ? (lane) * k0 + (k) : (k) * (lanes) + (lane))

// Rows and columns past a plain matrix's edge repeat its last ones: they are computed and never stored, so a ragged
// tile takes no branch. Only `steps` of the k0 steps exist, and the others are zero.

INLINE void load_rows(real* block, global const real* restrict lhs, uint last_row, uint K, const uint steps)
{
    EACH(m, m0) {
        real line[k0] = {0};
        EACH(part, k0 / K_WIDTH) {
            if (part * K_WIDTH < steps)
                load(line + part * K_WIDTH, lhs + min((uint)m, last_row) * K + part * K_WIDTH, K_WIDTH);
        }
        EACH(k, k0)
            block[AT(m, k, m0)] = line[k];
    }
}

INLINE void load_columns(real* block, global const real* restrict rhs, uint last_part, uint N, const uint steps)
{
    EACH(k, k0) {
        real line[n0] = {0};
        EACH(part, n0 / N_WIDTH) {
            if (k < steps)
                load(line + part * N_WIDTH, rhs + k * N + min((uint)part, last_part) * N_WIDTH, N_WIDTH);
        }
        EACH(n, n0)
            block[AT(n, k, n0)] = line[n];
    }
}

INLINE void load_reshaped(real* block, global const real* restrict from, const int lanes, const int step)
{
    const int length = LINE_LENGTH(lanes);
    const int width = WIDTH(length, 4);
    EACH(line, LINES(lanes)) {
        EACH(part, length / width)
            load(block + line * length + part * width, from + line * step + part * width, width);
    }
}

#if export_to_cl_image_rhs

constant sampler_t exact = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

// A pixel is four elements, and so every line is whole pixels.
INLINE void load_pixels(real* block, read_only image2d_t image, int x, int y, const int step)
{
    EACH(line, LINES(n0)) {
        EACH(pixel, LINE_LENGTH(n0) / 4) {
            const real4 v = READ_IMAGE(image, exact, (int2)(x + line * step + pixel, y));
            real* to = block + line * LINE_LENGTH(n0) + 4 * pixel;
            to[0] = v.x, to[1] = v.y, to[2] = v.z, to[3] = v.w;
        }
    }
}

#define RHS_TYPE read_only image2d_t
#else
#define RHS_TYPE global const real* restrict
#endif

typedef struct {
    real lhs[m0 * k0];
    real rhs[n0 * k0];
} Blocks;

// Block `k_block` of both matrices. `first_pixel` places the first block in an image, and `rest` is how many columns
// and rows there are from the tile's corner on.
INLINE void load_blocks(Blocks* to, global const real* restrict lhs, RHS_TYPE rhs, int2 first_pixel, uint2 rest,
                        uint N, uint K, uint k_block, const uint steps)
{
#if LHS_RESHAPED
    load_reshaped(to->lhs, lhs + (size_t)k_block * block_step(LEFT), m0, line_step(LEFT));
#else
    load_rows(to->lhs, lhs + (size_t)k_block * k0, rest.y - 1, K, steps);
#endif

#if export_to_cl_image_rhs
    load_pixels(to->rhs, rhs, first_pixel.x + k_block * (block_step(RIGHT) / 4), first_pixel.y, line_step(RIGHT) / 4);
#elif RHS_RESHAPED
    load_reshaped(to->rhs, rhs + (size_t)k_block * block_step(RIGHT), n0, line_step(RIGHT));
#else
    load_columns(to->rhs, rhs + (size_t)k_block * k0 * N, rest.x / N_WIDTH - 1, N, steps);
#endif
}

INLINE void accumulate(real* tile, const Blocks* blocks)
{
    EACH(k, k0) {
        EACH(m, m0) {
            EACH(n, n0)
                tile[m * n0 + n] += blocks->lhs[AT(m, k, m0)] * blocks->rhs[AT(n, k, n0)];
        }
    }
}

kernel void multiply(global const real* restrict lhs, const uint lhs_pitch, RHS_TYPE rhs, const uint rhs_pitch,
                     global real* restrict dst, const uint M, const uint N, const uint K, const uint B)
{
    const uint column = get_global_id(0) * n0;
    const uint row = get_global_id(1) * m0;
    const size_t batch = get_global_id(2);
    if (column >= N || row >= M || batch >= B)
        return;

#if LHS_RESHAPED
    lhs += (size_t)block_row(LEFT, get_global_id(1), M) * lhs_pitch + block_start(LEFT, get_global_id(1));
#else
    lhs += (batch * M + row) * K;
#endif

    const uint rhs_x = block_start(RIGHT, get_global_id(0));
    const uint rhs_y = block_row(RIGHT, get_global_id(0), N);
#if !RHS_RESHAPED
    rhs += batch * K * N + column;
#elif !export_to_cl_image_rhs
    rhs += (size_t)rhs_y * rhs_pitch + rhs_x;
#endif

    // Where both matrices are reshaped, their zeros make the last block whole.
    const uint whole_blocks = (LHS_RESHAPED ? K + k0 - 1 : K) / k0;
    const int2 first_pixel = (int2)(rhs_x / 4, rhs_y);
    const uint2 rest = (uint2)(N - column, M - row);
    real tile[m0 * n0] = {0};
    Blocks blocks;
#if PREFETCH
    if (whole_blocks > 0) {
        load_blocks(&blocks, lhs, rhs, first_pixel, rest, N, K, 0, k0);
        for (uint k_block = 1; k_block < whole_blocks; ++k_block) {
            Blocks next;
            load_blocks(&next, lhs, rhs, first_pixel, rest, N, K, k_block, k0);
            accumulate(tile, &blocks);
            blocks = next;
        }
        accumulate(tile, &blocks);
    }
#else
    for (uint k_block = 0; k_block < whole_blocks; ++k_block) {
        load_blocks(&blocks, lhs, rhs, first_pixel, rest, N, K, k_block, k0);
        accumulate(tile, &blocks);
    }
#endif
#if !LHS_RESHAPED && K_ALIGNMENT % k0 != 0
    if (K % k0 != 0) {
        load_blocks(&blocks, lhs, rhs, first_pixel, rest, N, K, whole_blocks, K % k0);
        accumulate(tile, &blocks);
    }
#endif

    dst += (batch * M + row) * N + column;
    EACH(m, m0) {
        EACH(part, n0 / N_WIDTH) {
            if (row + m < M && column + part * N_WIDTH < N)
                store(dst + (size_t)m * N + part * N_WIDTH, tile + m * n0 + part * N_WIDTH, N_WIDTH);
        }
    }
}
