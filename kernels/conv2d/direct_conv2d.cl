// A convolution layer without im2col: KERNEL_SIZE x KERNEL_SIZE weights, STRIDE, zero padding and a bias. A work-item
// makes four neighbouring pixels for each of four filters, so each value that it loads serves four products.

#include "../common/vectors.clh"

// The columns that four neighbouring outputs read.
#define REACH (3 * STRIDE + KERNEL_SIZE)

// `step` is the distance between two columns.
INLINE void loadColumns(float* columns, global const float* row, int first, int step, int width)
{
#pragma unroll
    for (int i = 0; i < REACH; ++i)
        columns[i] = (uint)(first + i) < (uint)width ? row[(first + i) * step] : 0;
}

// src [channel][y][x], weights [filter][channel][ky][kx], dst [filter][y][x].
// ALIGNED means an output width that is a multiple of 4.
kernel void direct_conv2d_nchw(global const float* restrict src, global const float* restrict weights,
                               global const float* restrict bias, global float* restrict dst, int width, int height,
                               int channels, int outWidth, int outHeight, int filters, int padding)
{
    const int x = get_global_id(0) * 4;
    const int y = get_global_id(1);
    const int filter = get_global_id(2) * 4;
    if (x >= outWidth || y >= outHeight || filter >= filters)
        return;

    float4 sums[4];
    global const float* matrices[4];
#pragma unroll
    for (int f = 0; f < 4; ++f) {
        const int own = min(filter + f, filters - 1);
        sums[f] = bias[own];
        matrices[f] = weights + own * channels * KERNEL_SIZE * KERNEL_SIZE;
    }

    for (int channel = 0; channel < channels; ++channel) {
        for (int ky = 0; ky < KERNEL_SIZE; ++ky) {
            const int row = y * STRIDE + ky - padding;
            if (row < 0 || row >= height)
                continue;
            float in[REACH];
            loadColumns(in, src + (channel * height + row) * width, x * STRIDE - padding, 1, width);
#pragma unroll
            for (int kx = 0; kx < KERNEL_SIZE; ++kx) {
                const float4 pixels = (float4)(in[kx], in[kx + STRIDE], in[kx + 2 * STRIDE], in[kx + 3 * STRIDE]);
#pragma unroll
                for (int f = 0; f < 4; ++f)
                    sums[f] += matrices[f][(channel * KERNEL_SIZE + ky) * KERNEL_SIZE + kx] * pixels;
            }
        }
    }

#pragma unroll
    for (int f = 0; f < 4; ++f) {
        if (filter + f < filters)
            storeFloats4(sums[f], dst + ((filter + f) * outHeight + y) * outWidth + x, outWidth - x);
    }
}

// src [y][x][channel], weights [ky][kx][channel][filter], dst [y][x][filter].
// ALIGNED means a number of filters that is a multiple of 4.
kernel void direct_conv2d_nhwc(global const float* restrict src, global const float* restrict weights,
                               global const float* restrict bias, global float* restrict dst, int width, int height,
                               int channels, int outWidth, int outHeight, int filters, int padding)
{
    const int filter = get_global_id(0) * 4;
    const int x = get_global_id(1) * 4;
    const int y = get_global_id(2);
    if (filter >= filters || x >= outWidth || y >= outHeight)
        return;

    const float4 start = loadFloats4(bias + filter, filters - filter);
    float4 sums[4] = {start, start, start, start};

    for (int ky = 0; ky < KERNEL_SIZE; ++ky) {
        const int row = y * STRIDE + ky - padding;
        if (row < 0 || row >= height)
            continue;
        for (int channel = 0; channel < channels; ++channel) {
            float in[REACH];
            loadColumns(in, src + row * width * channels + channel, x * STRIDE - padding, channels, width);
#pragma unroll
            for (int kx = 0; kx < KERNEL_SIZE; ++kx) {
                const int at = ((ky * KERNEL_SIZE + kx) * channels + channel) * filters + filter;
                const float4 four = loadFloats4(weights + at, filters - filter);
#pragma unroll
                for (int i = 0; i < 4; ++i)
                    sums[i] += in[i * STRIDE + kx] * four;
            }
        }
    }

#pragma unroll
    for (int i = 0; i < 4; ++i) {
        if (x + i < outWidth)
            storeFloats4(sums[i], dst + (y * outWidth + x + i) * filters + filter, filters - filter);
    }
}
