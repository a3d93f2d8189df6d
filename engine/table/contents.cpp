#include "engine/table/contents.h"

#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/table/format.h"
#include "engine/table/layout.h"

#include <algorithm>
#include <array>
#include <set>

namespace ndtune {

namespace {

struct KindWords {
    const char* name;
    const char* one;
    const char* many;
};

constexpr KindWords kindWords[] = {{"binaries", "program binary", "program binaries"},
                                   {"rows", "row", "rows"},
                                   {"gemm_rows", "GEMM row", "GEMM rows"},
                                   {"presets", "preset", "presets"},
                                   {"operators", "tuned operator", "tuned operators"}};

std::map<ContentKind, TableContent> extrasByKind(const Table& table)
{
    std::map<ContentKind, TableContent> sums;
    for (const TableContent& part : table.format().contents(table)) {
        TableContent& sum = sums[part.kind];
        sum.count += part.count;
        sum.bytes += part.bytes;
        sum.digest += part.device + part.digest;
    }
    sums.erase(ContentKind::Rows);
    return sums;
}

} // namespace

std::string toString(ContentKind kind)
{
    return kindWords[static_cast<int>(kind)].name;
}

std::string countOf(std::size_t count, ContentKind kind)
{
    const KindWords& words = kindWords[static_cast<int>(kind)];
    return formatText("{} {}", count, count == 1 ? words.one : words.many);
}

std::vector<ProgramContents> contentsByProgram(const std::vector<TableContent>& parts)
{
    std::vector<ProgramContents> programs;
    std::map<std::array<std::string, 3>, std::size_t> places;
    std::uint64_t total = 0;
    for (const TableContent& part : parts) {
        const auto [place, isNew] = places.try_emplace({part.device, part.program, part.hash}, programs.size());
        if (isNew)
            programs.push_back({part.device, part.program, part.hash});
        ProgramContents& program = programs[place->second];
        program.holds += (isNew ? "" : ", ") + countOf(part.count, part.kind);
        program.bytes += part.bytes;
        total += part.bytes;
    }
    for (ProgramContents& program : programs)
        program.share = static_cast<double>(program.bytes) / static_cast<double>(total);
    std::ranges::stable_sort(programs, std::greater(), &ProgramContents::bytes);
    return programs;
}

std::vector<std::string> describeExtras(const Table& table)
{
    std::vector<std::string> phrases;
    for (const auto& [kind, sum] : extrasByKind(table))
        phrases.push_back(formatText("{} ({})", countOf(sum.count, kind), formatBytes(sum.bytes)));
    return phrases;
}

std::vector<ContentKind> differingExtras(const Table& left, const Table& right)
{
    if (&left.format() != &right.format())
        return {};
    auto ours = extrasByKind(left);
    auto theirs = extrasByKind(right);
    for (const auto& [kind, sum] : theirs)
        ours[kind];
    std::vector<ContentKind> kinds;
    for (const auto& [kind, sum] : ours) {
        if (sum.digest != theirs[kind].digest)
            kinds.push_back(kind);
    }
    return kinds;
}

ProgramHashes::ProgramHashes(const Table& table)
{
    const auto add = [&](const std::string& program, const std::string& hash) {
        if (!program.empty() && !hash.empty())
            ofProgram.emplace(program, hash);
    };
    for (const auto& entry : table.entries())
        add(entry->row.program, entry->row.sourceHash);
    for (const TableContent& part : table.format().contents(table))
        add(part.program, part.hash);
}

bool ProgramHashes::voids(const std::string& program, const std::string& hash) const
{
    const auto found = ofProgram.find(program);
    return found != ofProgram.end() && found->second != hash;
}

std::optional<std::string> describeVoided(const Table& table, const std::string& name, const ProgramHashes& hashes,
                                          const std::string& otherName)
{
    std::map<ContentKind, std::size_t> counts;
    std::set<std::string> programs;
    for (const TableContent& part : table.format().contents(table)) {
        if (hashes.voids(part.program, part.hash)) {
            counts[part.kind] += part.count;
            programs.insert(part.program);
        }
    }
    if (counts.empty())
        return std::nullopt;
    std::vector<std::string> phrases;
    phrases.reserve(counts.size());
    for (const auto& [kind, count] : counts)
        phrases.push_back(countOf(count, kind));
    return formatText("The release that wrote {} would void {} of {}: it has another md5 for {}.", otherName,
                      join(phrases, ", "), name, join({programs.begin(), programs.end()}, ", "));
}

TablePatch patchToTrim(const Table& table, const Trim& trim)
{
    TablePatch patch{.layout = table.format().trimmedLayout(table, trim)};
    std::set<std::string> devices;
    for (std::size_t index = 0; index < table.size(); ++index) {
        devices.insert(table.row(index).device);
        if (trim.drops(table.row(index).device))
            patch.removed.push_back(index);
    }
    for (const TableContent& part : table.format().contents(table))
        devices.insert(part.device);
    devices.erase("");
    if (!trim.keptDevice.empty() && !devices.contains(trim.keptDevice))
        throw Error(formatText("the table has nothing for the device {}; it names {}", inQuotes(trim.keptDevice),
                               devices.empty() ? "none" : printable(join({devices.begin(), devices.end()}, ", "))));
    return patch;
}

} // namespace ndtune
