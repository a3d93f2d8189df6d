// The length and direction of each gradient. A work-item makes eight pixels.
//   L2            the rounded Euclidean length, else |gx| + |gy|; both stop at 32767
//   SIGNED_PHASE  a whole turn from 0 to 255, else degrees from 0 to 179, with opposite directions alike

#include "angle.clh"

kernel void magnitude_phase(global const short* restrict gx, global const short* restrict gy,
                            global short* restrict magnitude, global uchar* restrict phase, int width, int height)
{
    const int x = get_global_id(0) * 8;
    const int y = get_global_id(1);
    if (x >= width || y >= height)
        return;

    const int at = y * width + x;
    const int8 dx = loadShorts8(gx + at, width - x);
    const int8 dy = loadShorts8(gy + at, width - x);
    const float8 fx = convert_float8(dx);
    const float8 fy = convert_float8(dy);

    const int8 lengths = L2 ? convert_int8(native_sqrt(fx * fx + fy * fy) + 0.5f) : as_int8(abs(dx) + abs(dy));
    storeShorts8(min(lengths, SHRT_MAX), magnitude + at, width - x);

    int8 directions = convert_int8(halfTurns(fx, fy) * (SIGNED_PHASE ? 128 : 180) + 0.5f);
    if (SIGNED_PHASE)
        directions &= 255;
    else
        directions -= directions >= 360 ? (int8)(360) : (directions >= 180) & 180;
    storeBytes8(directions, phase + at, width - x);
}
