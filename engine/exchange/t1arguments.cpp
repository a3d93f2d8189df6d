#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/exchange/t1context.h"

#include <nlohmann/json.hpp>

#include <filesystem>

namespace ndtune {

namespace {

struct ArgumentType {
    std::string scalar; ///< OpenCL's name
    std::int64_t scalarBytes = 1;
    std::int64_t scalars = 1;

    bool isReal() const { return scalar == "half" || scalar == "float" || scalar == "double"; }
};

ArgumentType typeOf(const Json& argument)
{
    // T1's int8 is one byte, and not OpenCL's vector of that name.
    static const std::map<std::string, ArgumentType> types{
        {"bool", {"uchar", 1}},    {"int8", {"char", 1}}, {"uint8", {"uchar", 1}}, {"int16", {"short", 2}},
        {"uint16", {"ushort", 2}}, {"int32", {"int", 4}}, {"uint32", {"uint", 4}}, {"int64", {"long", 8}},
        {"uint64", {"ulong", 8}},  {"half", {"half", 2}}, {"float", {"float", 4}}, {"double", {"double", 8}}};
    const auto name = argument.at("Type").get<std::string>();
    if (name == "custom")
        return {"uchar", 1, argument.at("TypeSize").get<std::int64_t>()};
    if (const auto found = types.find(name); found != types.end())
        return found->second;
    for (const std::int64_t width : {2, 4, 8, 16}) {
        for (const auto& [scalar, type] : types) {
            if (type.isReal() && name == scalar + std::to_string(width))
                return {scalar, type.scalarBytes, width};
        }
    }
    throw InputError(inQuotes(name) + " is not one of T1's types");
}

std::string scalarsIn(const Json& argument, T1Context& context, std::int64_t factor)
{
    const std::string count = context.count(argument.at("Size"), "Size");
    return tomlString(factor == 1 ? count : formatText("({}) * {}", count, factor));
}

/// As in KTT, a raw file needs no Size.
std::string vectorLength(const Json& argument, const ArgumentType& type, T1Context& context)
{
    if (argument.contains("Size") || argument.value("FillType", "") != "BinaryRaw")
        return scalarsIn(argument, context, type.scalars);
    const auto bytes = std::filesystem::file_size(context.locate(argument.at("DataSource"), "DataSource"));
    return std::to_string(static_cast<std::int64_t>(bytes) / type.scalarBytes);
}

/// A generator's expression, in which i counts the elements.
std::string formulaOf(const Json& source, const ArgumentType& type, T1Context& context)
{
    if (type.scalars != 1)
        throw InputError("a Generator fills only vectors of plain numbers");
    T1Context indexed{.parameters = {"i"}, .constants = context.constants};
    const std::string formula = indexed.expression(source, "DataSource");
    context.constants = std::move(indexed.constants);
    return tomlString(formula);
}

std::string fillOf(const Json& argument, const ArgumentType& type, T1Context& context)
{
    const auto kind = argument.value("FillType", "Constant");
    if (kind == "Constant")
        return formatText("values = [{}]\n",
                          tomlString(context.expression(argument.value("FillValue", Json(0)), "FillValue")));
    if (kind == "Generator")
        return formatText("fill_formula = {}\n", formulaOf(argument.at("DataSource"), type, context));
    if (kind == "BinaryRaw")
        return formatText("file = {}\n", tomlString(context.locate(argument.at("DataSource"), "DataSource")));
    if (kind != "Random")
        throw InputError(formatText("the FillType {} is not supported; save the data as BinaryRaw", inQuotes(kind)));
    // Kernel Tuner draws from the standard normal distribution. This range has its mean and variance.
    if (context.isKernelTuner)
        return type.isReal() ? "fill = \"random\"\nrange = [-1.732, 1.732]\n" : "fill = \"random\"\n";
    const double bound = argument.value("FillValue", 1.0);
    return formatText("fill = \"random\"\nrange = [{}, {}]\n", std::min(bound, 0.0), std::max(bound, 0.0));
}

std::string referenceOf(const Json& reference, const ArgumentType& type, T1Context& context)
{
    std::string text;
    const auto kind = reference.at("FillType").get<std::string>();
    if (kind == "Constant")
        text = "formula = " + tomlString(context.expression(reference.value("FillValue", Json(0)), "FillValue"));
    else if (kind == "Generator")
        text = "formula = " + formulaOf(reference.at("DataSource"), type, context);
    else if (kind == "BinaryRaw")
        text = "reference = " + tomlString(context.locate(reference.at("DataSource"), "DataSource"));
    else
        throw InputError(formatText("a reference with the FillType {} is not supported", inQuotes(kind)));
    if (!reference.contains("ValidationThreshold"))
        return text + "\n";

    const auto method = reference.value("ValidationMethod", "SideBySideComparison");
    const bool isRelative = method == "SideBySideRelativeComparison";
    if (method == "AbsoluteDifference")
        context.warnings.emplace_back("the threshold of AbsoluteDifference bounds each difference, not their sum");
    else if (!isRelative && method != "SideBySideComparison")
        throw InputError(inQuotes(method) + " is not one of T1's validation methods");
    const auto threshold = reference["ValidationThreshold"].get<double>();
    return text + formatText("\ntolerance = {:e}\nrelative_tolerance = {:e}\n", isRelative ? 0 : threshold,
                             isRelative ? threshold : 0);
}

/// The argument's own name where a problem file can use it, so that --input and --output know it.
std::string bufferName(const Json& argument, std::size_t place, std::set<std::string>& taken)
{
    std::string name = argument.value("Name", "");
    if (!isIdentifier(name) || name == "i")
        name = formatText("argument{}", place);
    while (!taken.insert(name).second)
        name += '_';
    return name;
}

} // namespace

T1Arguments restateArguments(const Json& kernel, T1Context& context)
{
    // Kernel Tuner ignores references, so its files may carry stale ones.
    std::map<std::string, Json> references;
    for (const Json& reference : kernel.value("ReferenceArguments", Json::array()))
        references[reference.at("TargetName")] = reference;
    if (context.isKernelTuner && !references.empty()) {
        context.warnings.emplace_back("ReferenceArguments are ignored, as Kernel Tuner ignores them");
        references.clear();
    }

    T1Arguments restated;
    std::vector<std::string> list;
    std::set<std::string> taken = context.parameters;
    taken.insert(slots::fixedNames.begin(), slots::fixedNames.begin() + slots::sliceNumber);
    const auto restate = [&](const Json& argument) {
        const ArgumentType type = typeOf(argument);
        const auto memory = argument.at("MemoryType").get<std::string>();
        if (memory == "Scalar") {
            const std::string value = tomlString(context.expression(argument.at("FillValue"), "FillValue"));
            if (!type.isReal() && type.scalars != 1)
                throw InputError("a scalar of a custom type has no known content");
            const std::vector lanes(static_cast<std::size_t>(type.scalars), value);
            return type.scalars == 1 ? value : "[" + join(lanes, ", ") + "]";
        }
        if (memory == "Local") {
            if (type.scalars < 0 || type.scalars > 1 << 30)
                throw InputError("TypeSize is out of range");
            return formatText("{{ local_bytes = {} }}", scalarsIn(argument, context, type.scalars * type.scalarBytes));
        }
        if (memory != "Vector")
            throw InputError(formatText("OpenCL has no arguments of the MemoryType {}", inQuotes(memory)));

        const std::string name = bufferName(argument, list.size(), taken);
        restated.buffers += formatText("\n[buffers.{}]\ntype = \"{}\"\ncount = {}\n", name, type.scalar,
                                       vectorLength(argument, type, context));
        restated.buffers += fillOf(argument, type, context);
        if (const auto reference = references.extract(argument.value("Name", "")))
            restated.buffers += referenceOf(reference.mapped(), type, context);
        return tomlString(name);
    };
    for (const Json& argument : kernel.value("Arguments", Json::array())) {
        try {
            list.push_back(restate(argument));
        } catch (const InputError& error) {
            throw InputError(formatText("argument {}: {}", list.size(), error.cause()));
        }
    }
    if (!references.empty())
        throw InputError(
            formatText("a reference's TargetName {} names no vector", inQuotes(references.begin()->first)));
    restated.list = "[" + join(list, ", ") + "]";
    return restated;
}

} // namespace ndtune
