#include "engine/base/format.h"
#include "engine/base/json.h"
#include "engine/base/shellwords.h"
#include "engine/cli/console.h"
#include "engine/cli/tablecommon.h"
#include "engine/table/columns.h"
#include "engine/table/mnn/mnngemm.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace ndtune {

namespace {

struct GemmOptions {
    std::string file;
    std::string key;
    std::vector<std::string> parameters;
    bool remove = false;
    bool json = false;
};

void printGemmRows(const std::vector<GemmRow>& rows, bool asJson)
{
    Json json = Json::array();
    std::vector<std::vector<std::string>> lines{{"Key"}};
    lines[0].insert(lines[0].end(), gemmParameterNames.begin(), gemmParameterNames.end());
    for (const GemmRow& row : rows) {
        Json parameters = Json::object();
        auto& cells = lines.emplace_back(1, row.key);
        for (std::size_t place = 0; place < std::min(row.parameters.size(), gemmParameterNames.size()); ++place) {
            parameters[gemmParameterNames[place]] = row.parameters[place];
            cells.push_back(std::to_string(row.parameters[place]));
        }
        json.push_back({{"key", row.key}, {"device", row.device}, {"shape", row.shape}, {"parameters", parameters}});
    }
    if (asJson)
        return printJson({{"gemm_rows", json}});
    if (!rows.empty())
        printColumns(lines);
    printNote(countOf(rows.size(), ContentKind::GemmRows));
}

int showOrEditGemm(const GemmOptions& options)
{
    const bool edits = options.remove || !options.parameters.empty();
    if (edits == options.key.empty() || (options.remove && !options.parameters.empty()))
        throw InputError("to change a GEMM row, give its KEY and either --parameter NAME=VALUE or --remove");
    if (!edits) {
        printGemmRows(gemmRowsOf(openTableAloud(options.file).table), options.json);
        return 0;
    }
    if (fileStamp(options.file).empty())
        throw InputError(options.file, 0, "does not exist");
    const Values parameters = parseParameters(joinShellWords(options.parameters));
    const std::string summary = updateTable(options.file, [&](Table& table) {
        table.apply(options.remove ? patchToRemoveGemm(table, options.key)
                                   : patchToSetGemm(table, options.key, parameters));
    });
    if (options.json)
        printJson({{"changed", 1}, {"summary", summary}});
    else
        printLine(formatText("{} 1 GEMM row. {}", options.remove ? "Removed" : "Changed", summary));
    return 0;
}

} // namespace

void addTableGemm(Command table)
{
    const auto options = std::make_shared<GemmOptions>();
    Command command = table.subcommand("gemm", "List the GEMM rows of an MNN cache, or change or remove one");
    command.text("FILE", options->file, "FILE", "An MNN cache", Command::Need::Required);
    command.text("KEY", options->key, "KEY", "The GEMM row to change in place");
    command.texts("--parameter", options->parameters, "NAME=VALUE", "A new block size, such as MWG=64");
    command.flag("--remove", options->remove, "Remove the row, so that MNN chooses again");
    command.flag("--json", options->json, "Print JSON");
    command.action([options] { return showOrEditGemm(*options); });
}

} // namespace ndtune
