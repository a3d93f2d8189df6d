// Converts between any two of the formats, named by -DFROM= and -DTO=. YUV is BT.601 with limited range. Chroma is
// repeated on the way up and averaged on the way down, and the X of RGBX is written as 255.
// A work-item converts 4x2 pixels. ALIGNED means a width that is a multiple of 4.

#include "formats.clh"

#define IS_RGB(format) (format == rgb || format == rgbx)

// The factors are in 1/65536.
INLINE Pixels rgbFromYuv(Pixels p)
{
    const int4 y = max(p.a, 16) * 76309 + (32768 - 16 * 76309);
    const int4 u = p.b - 128;
    const int4 v = p.c - 128;
    return (Pixels){clamp((y + 104597 * v) >> 16, 0, 255), clamp((y + (-25675 * u - 53279 * v)) >> 16, 0, 255),
                    clamp((y + 132201 * u) >> 16, 0, 255)};
}

INLINE Pixels yuvFromRgb(Pixels p)
{
    return (Pixels){((16 << 16) + 32768 + 16829 * p.a + 33039 * p.b + 6416 * p.c) >> 16,
                    ((128 << 16) + 32768 - 9714 * p.a - 19070 * p.b + 28784 * p.c) >> 16,
                    ((128 << 16) + 32768 + 28784 * p.a - 24103 * p.b - 4681 * p.c) >> 16};
}

INLINE Pixels converted(Pixels p)
{
    if (IS_RGB(FROM) == IS_RGB(TO))
        return p;
    return IS_RGB(TO) ? rgbFromYuv(p) : yuvFromRgb(p);
}

kernel void color_convert(global const uchar* restrict src, global uchar* restrict dst, int width, int height)
{
    const int x = get_global_id(0) * 4;
    const int pair = get_global_id(1);
    const int y = 2 * pair;
    if (x >= width || y >= height)
        return;

    const Pixels upper = converted(loadPixels(FROM, src, x, y, pair, width, height));
    const Pixels lower = converted(loadPixels(FROM, src, x, min(y + 1, height - 1), pair, width, height));
    storeRow(TO, upper, dst, x, y, width, height);
    if (y + 1 < height)
        storeRow(TO, lower, dst, x, y + 1, width, height);
    storeSharedChroma(TO, upper, lower, dst, x, pair, width, height);
}
