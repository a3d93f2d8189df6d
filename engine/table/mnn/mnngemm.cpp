#include "engine/table/mnn/mnngemm.h"

#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/table/mnn/mnncache.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <map>

namespace ndtune {

namespace {

using mnn::Member;

constexpr std::uint32_t maxGemmParameter = 1024;
constexpr std::uint32_t widestVector = 16;

/// Why the kernel would not build, or would leave part of the product out.
std::optional<std::string> whyGemmCannotRun(const std::vector<std::uint32_t>& shape,
                                            const std::vector<std::uint32_t>& values)
{
    std::map<std::string, std::uint64_t> named{{"M", shape[0]}, {"N", shape[1]}, {"K", shape[2]}};
    for (std::size_t place = 0; place < gemmParameterNames.size(); ++place) {
        const std::string name = gemmParameterNames[place];
        const std::uint32_t value = values[place];
        if (name.starts_with('S') ? value > 1 : value == 0)
            return name + (name.starts_with('S') ? " must be 0 or 1" : " must be at least 1");
        if (name.starts_with("VW") && (value > widestVector || !std::has_single_bit(value)))
            return name + " must be 1, 2, 4, 8 or 16";
        named[name] = value;
    }
    // Each is a product, and one that must divide it.
    std::vector<std::pair<std::string, std::string>> rules{{"M", "MWG"},         {"N", "NWG"},
                                                           {"MWG", "MDIMC*VWM"}, {"MWG", "MDIMA*VWM"},
                                                           {"NWG", "NDIMC*VWN"}, {"NWG", "NDIMB*VWN"}};
    if (named["SA"] != named["SB"])
        return "SA and SB must be equal";
    if (named["SA"] == 1)
        rules.insert(rules.end(),
                     {{"K", "KWG"}, {"KWG", "KWI"}, {"KWG*MDIMA", "MDIMC*NDIMC"}, {"KWG*NDIMB", "MDIMC*NDIMC"}});
    const auto valueOf = [&](const std::string& product) {
        std::uint64_t value = 1;
        for (const std::string_view name : split(product, "*"))
            value *= named.at(std::string(name));
        return value;
    };
    for (const auto& [multiple, divisor] : rules) {
        if (valueOf(multiple) % valueOf(divisor) != 0)
            return formatText("{} ({}) must be a multiple of {} ({})", multiple, valueOf(multiple), divisor,
                              valueOf(divisor));
    }
    return std::nullopt;
}

/// `edit` gets the list that holds the row, and its place there.
TablePatch patchGemm(const Table& table, const std::string& key,
                     const std::function<void(std::vector<mnn::Node>&, std::size_t)>& edit)
{
    const std::vector<GemmRow> rows = gemmRowsOf(table);
    const auto found = std::ranges::find(rows, key, &GemmRow::key);
    if (found == rows.end())
        throw InputError("the cache has no GEMM row " + inQuotes(key) + "; 'ndtune table gemm' lists the keys");
    auto cache = std::make_shared<mnn::Cache>(mnn::cacheOf(table));
    const auto backend = std::ranges::find(cache->backends, found->device, &mnn::Backend::device);
    const auto first = std::ranges::find(rows, found->device, &GemmRow::device);
    edit(backend->node.slot(Member::Gemms).tables, static_cast<std::size_t>(found - first));
    return {.layout = std::move(cache)};
}

} // namespace

std::vector<GemmRow> gemmRowsOf(const Table& table)
{
    if (&table.format() != &mnnFormat())
        throw InputError("only MNN's caches have GEMM rows, and this file is " + table.format().title);
    std::vector<GemmRow> rows;
    std::map<std::string, std::size_t> uses;
    for (const auto& [device, node] : mnn::cacheOf(table).backends) {
        for (const mnn::Node& gemm : node.tables(Member::Gemms)) {
            GemmRow row{"gemm", device, gemm.numbers(Member::GemmShape), gemm.numbers(Member::GemmParameters)};
            for (const std::uint32_t number : row.shape)
                row.key += formatText("_{}", number);
            ++uses[row.key];
            rows.push_back(std::move(row));
        }
    }
    for (GemmRow& row : rows) {
        if (uses[row.key] > 1 && !row.device.empty())
            row.key += "@" + row.device;
    }
    return rows;
}

TablePatch patchToSetGemm(const Table& table, const std::string& key, const Values& parameters)
{
    return patchGemm(table, key, [&](std::vector<mnn::Node>& gemms, std::size_t place) {
        const auto shape = gemms[place].numbers(Member::GemmShape);
        auto values = gemms[place].numbers(Member::GemmParameters);
        if (shape.size() < 3 || values.size() != gemmParameterNames.size())
            throw InputError(formatText("{} does not have M, N, K and the {} parameters that NDTune knows",
                                        inQuotes(key), gemmParameterNames.size()));
        for (const auto& [name, value] : parameters) {
            const auto* known = std::find(gemmParameterNames.begin(), gemmParameterNames.end(), name);
            if (known == gemmParameterNames.end())
                throw InputError(formatText("{} is not a GEMM parameter; they are {}", inQuotes(name),
                                            join({gemmParameterNames.begin(), gemmParameterNames.end()}, ", ")));
            const auto number = parseInteger(toString(value));
            if (!number || *number < 0 || *number > maxGemmParameter)
                throw InputError(formatText("{} takes a whole number up to {}, not {}", name, maxGemmParameter,
                                            inQuotes(toString(value))));
            values[static_cast<std::size_t>(known - gemmParameterNames.begin())] = static_cast<std::uint32_t>(*number);
        }
        if (const auto why = whyGemmCannotRun(shape, values))
            throw InputError(formatText("MNN could not run {} with these values: {}", inQuotes(key), *why));
        gemms[place].setNumbers(Member::GemmParameters, values);
    });
}

TablePatch patchToRemoveGemm(const Table& table, const std::string& key)
{
    return patchGemm(table, key, [](std::vector<mnn::Node>& gemms, std::size_t place) {
        gemms.erase(gemms.begin() + static_cast<std::ptrdiff_t>(place));
    });
}

} // namespace ndtune
