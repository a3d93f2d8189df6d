// A five-point stencil over a grid that is stored row by row.
// It has a common slip: neighbouring work-items walk down a column, not along a row.
kernel void stencil(global const float* in, global float* out, int width, int height)
{
    const int y = get_global_id(0);
    const int x = get_global_id(1);
    const int up = max(y - 1, 0), down = min(y + 1, height - 1);
    const int left = max(x - 1, 0), right = min(x + 1, width - 1);
    const float around = in[up * width + x] + in[down * width + x] + in[y * width + left] + in[y * width + right];
    out[y * width + x] = 0.5f * in[y * width + x] + 0.125f * around;
}
