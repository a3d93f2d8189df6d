#pragma once

#include "engine/base/format.h"
#include "engine/base/hash.h"
#include "engine/table/formats.h"
#include "engine/table/table.h"

namespace ndtune {

/// Keys as long as ACL's, and every member that a measured row has.
inline Table sampleTable(std::size_t rows, const TableFormat& format)
{
    constexpr const char* kernels[] = {"gemm_mm_reshaped_only_rhs_t", "activation_layer", "direct_convolution_nhwc",
                                       "pooling_layer"};
    Table table(format);
    for (std::size_t index = 0; index < rows; ++index) {
        const std::uint64_t width = 1 + index * 7919 % 1021;
        const std::uint64_t height = 1 + index / 1021;
        const double ms = 0.01 + static_cast<double>(index % 9973) / 977;
        table.put({.key = formatText("{}_{}_{}_{}_64_1_4_4_g76_MP12", kernels[index % 4], index % 3 ? "f32" : "f16",
                                     width, height),
                   .lws = {1ULL << index % 6, 1ULL << index % 4, 1},
                   .parameters = {{"TILE", std::int64_t{4}}, {"UNROLL", true}},
                   .gws = {width * 32, height * 8, 1},
                   .device = "Mali-G76 r0p0",
                   .driver = "2.1",
                   .sourceHash = contentHash(kernels[index % 4]),
                   .timeMs = ms,
                   .baselineMs = ms * 1.3,
                   .verified = true});
    }
    return table;
}

} // namespace ndtune
