#include "engine/opencl/checkkernels.h"

namespace ndtune {

// A finding is a count, and the complement of the first index, so that zeros mean "nothing found". Sizes arrive in two
// halves, because a device of the embedded profile need not have 64-bit integers.
const char* const checkKernelSource = R"(
size_t joined(uint2 halves)
{
    return (size_t)halves.y << 16 << 16 | halves.x;
}

void report(global uint* findings, uint slot, uint count, size_t first)
{
    if (count != 0) {
        atomic_add(findings + 2 * slot, count);
        atomic_max(findings + 2 * slot + 1, first < UINT_MAX ? ~(uint)first : 1);
    }
}

#if FLOATING && BYTES == 8
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define REAL double
#else
#define REAL float
#endif
#if FLOATING && BYTES == 2
#define LOAD(values, i) vload_half(i, values)
#else
#define LOAD(values, i) values[i]
#endif

bool differs(global const TYPE* expected, global const TYPE* actual, size_t i, float absolute, float relative)
{
    const REAL want = LOAD(expected, i);
    const REAL limit = absolute + relative * fabs(want);
#if FLOATING
    const REAL got = LOAD(actual, i);
    return !(got == want || (isnan(got) && isnan(want)) || (isfinite(want) && fabs(got - want) <= limit));
#else
    return abs_diff(expected[i], actual[i]) > limit;
#endif
}

kernel void ndtune_compare(global uint* findings, uint slot, global const TYPE* expected, global const TYPE* actual,
                           uint2 length, uint span, float absolute, float relative,
                           global const uchar* padding, uint period)
{
    const size_t scalars = joined(length);
    const uint perBlock = 16 / BYTES;
    uint count = 0;
    size_t first = 0;
    for (size_t block = get_global_id(0) * span, end = block + span; block < end && block * perBlock < scalars; ++block) {
        const size_t last = scalars - block * perBlock < perBlock ? scalars : (block + 1) * perBlock;
        if (last % perBlock == 0 && all(((global const uint4*)expected)[block] == ((global const uint4*)actual)[block]))
            continue;
        for (size_t i = block * perBlock; i < last; ++i) {
            if (differs(expected, actual, i, absolute, relative) && (period == 0 || !padding[i * BYTES % period]) &&
                count++ == 0)
                first = i;
        }
    }
    report(findings, slot, count, first);
}

kernel void ndtune_guards(global uint* findings, uint slot, global const uchar* whole, uint start, uint2 contentEnd,
                          global const uchar* wanted)
{
    const size_t end = joined(contentEnd);
    const uint i = get_global_id(0);
    report(findings, slot, whole[i < GUARD_BYTES ? start - GUARD_BYTES + i : end + i - GUARD_BYTES] != wanted[i], i);
}

#if BYTES == 8
#define BITS uint2
#define SAME(a, b) all((a) == (b))
#else
#define BITS UNSIGNED
#define SAME(a, b) ((a) == (b))
#endif

// It counts what is amiss, so that a driver which runs nothing reports nothing.
kernel void ndtune_census(global uint* findings, uint slot, global const BITS* before, global const BITS* after,
                          uint2 length, uint span, uint interleaved)
{
    // 48 bytes hold a whole number of any common element, also where the buffer is described as bytes.
    const uint back = 48 / BYTES;
    const size_t scalars = joined(length);
    const size_t step = interleaved ? get_global_size(0) : 1;
    uint unchanged = 0, zeros = 0, notFinite = 0, repeated = 0;
    size_t i = get_global_id(0) * (interleaved ? 1 : span);
    for (uint taken = 0; taken < span && i < scalars; ++taken, i += step) {
        zeros += SAME(before[i], (BITS)0);
        if (SAME(before[i], after[i])) {
            ++unchanged;
            continue;
        }
        repeated += i >= back && SAME(after[i], after[i - back]);
#if FLOATING
        notFinite += !isfinite((REAL)LOAD(((global const TYPE*)after), i));
#endif
    }
    report(findings, slot, unchanged, 0);
    report(findings, slot + 1, zeros, 0);
    report(findings, slot + 2, notFinite, 0);
    report(findings, slot + 3, repeated, 0);
}

kernel void ndtune_flip(global uint* findings, uint slot, global uchar* bytes, uint2 length)
{
    if (get_global_id(0) < joined(length))
        bytes[get_global_id(0) * BYTES] ^= 1;
}
)";

} // namespace ndtune
