kernel void copy(global const uint4* restrict src, global uint4* restrict dst)
{
    dst[get_global_id(0)] = src[get_global_id(0)];
}
