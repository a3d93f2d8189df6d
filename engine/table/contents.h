#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace ndtune {

class Table;
struct TablePatch;

enum class ContentKind { Binaries, Rows, GemmRows, Presets, Operators };

/// "binaries", "rows", "gemm_rows", "presets", "operators".
std::string toString(ContentKind kind);

/// "1 program binary", "23 GEMM rows".
std::string countOf(std::size_t count, ContentKind kind);

/// The things of one kind that a file holds for one program on one device.
struct TableContent {
    ContentKind kind = ContentKind::Rows;
    std::string device;
    std::string program;
    std::string hash; ///< of the program's source, where the file has it
    std::size_t count = 0;
    std::uint64_t bytes = 0;
    std::string digest; ///< differs where the things do
};

/// All that a file holds for one program on one device.
struct ProgramContents {
    std::string device;
    std::string program;
    std::string hash;
    std::string holds; ///< "20 program binaries, 30 rows"
    std::uint64_t bytes = 0;
    double share = 0; ///< of the file, from 0 to 1
};

/// The largest first.
std::vector<ProgramContents> contentsByProgram(const std::vector<TableContent>& parts);

/// Such as "123 program binaries (3.5 MiB)", for each kind but the rows. Empty for a file that has only rows.
std::vector<std::string> describeExtras(const Table& table);

/// The kinds, other than rows, in which two files of one format differ.
std::vector<ContentKind> differingExtras(const Table& left, const Table& right);

/// From a program's name to the hash of its source. The application drops whatever has another hash than its own.
struct ProgramHashes {
    std::map<std::string, std::string> ofProgram;

    ProgramHashes() = default;
    /// Those of the release that wrote the file.
    explicit ProgramHashes(const Table& table);

    /// False where the program is not known here.
    bool voids(const std::string& program, const std::string& hash) const;
};

/// A sentence on what the other file's hashes void in the table, if anything.
std::optional<std::string> describeVoided(const Table& table, const std::string& name, const ProgramHashes& hashes,
                                          const std::string& otherName);

/// What to drop from a file.
struct Trim {
    bool binaries = false;
    std::string keptDevice; ///< empty to keep all

    bool drops(const std::string& device) const
    {
        return !keptDevice.empty() && !device.empty() && device != keptDevice;
    }
};

/// Throws Error where the file has nothing for the device.
TablePatch patchToTrim(const Table& table, const Trim& trim);

} // namespace ndtune
