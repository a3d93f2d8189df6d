// Arithmetic of a length that the benchmark chooses, so that a launch takes 5 ms on any device.
kernel void busy(global const float* src, global float* dst, int rounds)
{
    const size_t at = get_global_id(1) * get_global_size(0) + get_global_id(0);
    float value = src[at];
    for (int i = 0; i < rounds; ++i)
        value = fma(value, 0.999f, 0.25f);
    dst[at] = value;
}
