#include "engine/base/rewrittenjson.h"

#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/text.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace ndtune {

namespace {

constexpr std::uint64_t maxStoredFactor = 1024;

unsigned argumentNumber(const Json& json)
{
    if (!json.is_number_unsigned() || json.get<std::uint64_t>() > 0xffff)
        throw InputError("a rewrite's terms name arguments by their number from 0");
    return json.get<unsigned>();
}

std::vector<unsigned> argumentNumbers(const Json& terms, const char* key)
{
    std::vector<unsigned> numbers;
    for (const Json& each : terms.value(key, Json::array()))
        numbers.push_back(argumentNumber(each));
    return numbers;
}

std::string bytesOfDigits(const std::string& digits)
{
    if (digits.empty() || digits.size() % 2 != 0 || digits.find_first_not_of("0123456789abcdefABCDEF") != digits.npos)
        throw InputError("a constant's bytes must be pairs of hexadecimal digits, not " + inQuotes(digits));
    std::string bytes;
    for (std::size_t at = 0; at < digits.size(); at += 2)
        bytes += static_cast<char>(std::stoi(digits.substr(at, 2), nullptr, 16));
    return bytes;
}

LaunchMapping mappingFromJson(const Json& json)
{
    const LaunchMapping mapping{argumentNumber(json.at("dimensions")), json.at("factors").get<Size3>(),
                                json.at("order").get<Size3>()};
    bool valid = mapping.dimensions >= 1 && mapping.dimensions <= 3 &&
                 std::ranges::is_permutation(mapping.order, LaunchMapping().order);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::uint64_t factor = mapping.factors[axis];
        valid = valid && (axis < mapping.dimensions ? factor >= 1 && factor <= maxStoredFactor
                                                    : factor == 1 && mapping.order[axis] == axis);
    }
    if (!valid)
        throw InputError("a rewrite's launch needs 1 to 3 dimensions, a factor for each, and an order of them");
    return mapping;
}

} // namespace

Json toJson(const RewrittenKernel& kernel)
{
    Json json{{"with", kernel.recipe}, {"kernel", kernel.kernel}};
    json["original"] = {{"hash", kernel.original.hash}, {"options", kernel.original.options}};
    if (!kernel.original.includedFiles.empty())
        json["original"]["included_files"] = kernel.original.includedFiles;
    if (!kernel.options.empty())
        json["options"] = kernel.options;
    if (const LaunchMapping& mapping = kernel.mapping; mapping.dimensions != 0)
        json["launch"] = {{"dimensions", mapping.dimensions}, {"factors", mapping.factors}, {"order", mapping.order}};
    Json constants = Json::array();
    for (const auto& [argument, bytes] : kernel.terms.constants) {
        std::string digits;
        for (const char byte : bytes)
            digits += formatText("{:02x}", static_cast<unsigned char>(byte));
        constants.push_back({{"argument", argument}, {"bytes", digits}});
    }
    json["terms"] = {{"constants", constants}, {"memory", kernel.terms.memory}, {"written", kernel.terms.written}};
    Json& lines = json["source"] = Json::array();
    for (const std::string_view line : split(kernel.source, "\n"))
        lines.push_back(std::string(line));
    return json;
}

RewrittenKernel rewrittenKernelFromJson(const Json& json)
{
    RewrittenKernel kernel{.recipe = json.at("with").get<std::string>(),
                           .kernel = json.at("kernel").get<std::string>(),
                           .source = join(json.at("source").get<std::vector<std::string>>(), "\n"),
                           .options = json.value("options", "")};
    const Json& original = json.at("original");
    kernel.original = {original.at("hash").get<std::string>(), original.value("options", ""),
                       original.value("included_files", std::map<std::string, std::string>())};
    if (json.contains("launch"))
        kernel.mapping = mappingFromJson(json.at("launch"));
    const Json& terms = json.at("terms");
    for (const Json& constant : terms.value("constants", Json::array()))
        kernel.terms.constants[argumentNumber(constant.at("argument"))] =
            bytesOfDigits(constant.at("bytes").get<std::string>());
    kernel.terms.memory = argumentNumbers(terms, "memory");
    kernel.terms.written = argumentNumbers(terms, "written");
    return kernel;
}

} // namespace ndtune
