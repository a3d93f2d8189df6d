// The dot product of two vectors, in two stages: dot_partial leaves one sum for each of its 2 * WGS2 groups, and
// dot_epilogue adds those up. REAL is float or double, and COMPLEX is 0 or 1.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define PASTE(a, b) a##b
#define VECTOR(type, width) PASTE(type, width)
typedef VECTOR(REAL, 4) real4;

#if COMPLEX
typedef VECTOR(REAL, 2) element;
#else
typedef REAL element;
#endif

// The total of the group's values, in its first work-item.
element group_total(element value, local element* sums, const uint size)
{
    const uint item = get_local_id(0);
    sums[item] = value;
    for (uint apart = size / 2; apart > 0; apart /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < apart)
            sums[item] += sums[item + apart];
    }
    return item == 0 ? sums[0] : (element)0;
}

#ifdef WGS1

// The indices first, first + step, ... below end.
typedef struct {
    size_t first, step, end;
} Share;

// A GPU wants neighbouring work-items to read neighbouring addresses. A CPU runs one work-item after another, and
// wants each to read a stretch of its own.
Share share_of(size_t count, int in_stretches)
{
    const size_t item = get_global_id(0);
    const size_t items = get_global_size(0);
    const size_t stretch = (count + items - 1) / items;
    const Share own = {item * stretch, 1, min(count, (item + 1) * stretch)};
    const Share interleaved = {item, items, count};
    return in_stretches ? own : interleaved;
}

kernel __attribute__((reqd_work_group_size(WGS1, 1, 1)))
void dot_partial(const ulong n,
                 global const element* restrict x, const ulong x_offset, const ulong x_stride,
                 global const element* restrict y, const ulong y_offset, const ulong y_stride,
                 global element* restrict partial, const int conjugate, const int in_stretches)
{
    x += x_offset;
    y += y_offset;

    // Dense and aligned vectors are read four reals at a time. What is left, or all of any others, goes by elements.
    const uint per_quad = sizeof(real4) / sizeof(element);
    const bool dense = x_stride == 1 && y_stride == 1 && x_offset % per_quad == 0 && y_offset % per_quad == 0;
    const size_t quads = dense ? n / per_quad : 0;

    // For complex numbers `straight` sums re * re and im * im, and `crossed` sums re * im and im * re.
    real4 straight = 0;
    real4 crossed = 0;

    const Share wide = share_of(quads, in_stretches);
#pragma unroll 4
    for (size_t i = wide.first; i < wide.end; i += wide.step) {
        const real4 a = ((global const real4*)x)[i];
        const real4 b = ((global const real4*)y)[i];
        straight += a * b;
        crossed += a * b.yxwz;
    }

    const size_t done = quads * per_quad;
    const Share rest = share_of(n - done, in_stretches);
#pragma unroll 4
    for (size_t i = rest.first; i < rest.end; i += rest.step) {
        const element a = x[(done + i) * x_stride];
        const element b = y[(done + i) * y_stride];
#if COMPLEX
        straight.xy += a * b;
        crossed.xy += a * b.yx;
#else
        straight.x += a * b;
#endif
    }

    straight.xy += straight.zw;
    crossed.xy += crossed.zw;
#if COMPLEX
    const REAL sign = conjugate ? -1 : 1;
    const element sum = (element)(straight.x - sign * straight.y, crossed.x + sign * crossed.y);
#else
    const element sum = straight.x + straight.y;
#endif

    local element sums[WGS1];
    const element total = group_total(sum, sums, WGS1);
    if (get_local_id(0) == 0)
        partial[get_group_id(0)] = total;
}

#endif

#ifdef WGS2

kernel __attribute__((reqd_work_group_size(WGS2, 1, 1)))
void dot_epilogue(global const element* restrict partial, global element* restrict result, const ulong result_offset)
{
    const uint item = get_local_id(0);
    local element sums[WGS2];
    const element total = group_total(partial[item] + partial[item + WGS2], sums, WGS2);
    if (item == 0)
        result[result_offset] = total;
}

#endif
