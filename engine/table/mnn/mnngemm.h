#pragma once

#include "engine/table/layout.h"

#include <array>
#include <string>
#include <vector>

namespace ndtune {

/// In the order in which a cache stores them. They are the parameters of CLBlast's GEMM kernel, which MNN adopted.
inline constexpr std::array<const char*, 14> gemmParameterNames{
    "KWG", "KWI", "MDIMA", "MDIMC", "MWG", "NDIMB", "NDIMC", "NWG", "SA", "SB", "STRM", "STRN", "VWM", "VWN"};

/// The block sizes that an MNN cache holds for one matrix product. It has no local size, so it is no row of the table.
struct GemmRow {
    std::string key; ///< its shape, "gemm_M_N_K_...", and "@DEVICE" where several devices have that shape
    std::string device;
    std::vector<std::uint32_t> shape; ///< M, N and K, then MNN's codes for layout, batch, bias and precision
    std::vector<std::uint32_t> parameters;
};

// These throw InputError for a table that is no MNN cache, and the edits also for an unknown key.

std::vector<GemmRow> gemmRowsOf(const Table& table);

/// Also throws InputError where MNN's kernel could not run the row's shape with the new values.
TablePatch patchToSetGemm(const Table& table, const std::string& key, const Values& parameters);

TablePatch patchToRemoveGemm(const Table& table, const std::string& key);

} // namespace ndtune
