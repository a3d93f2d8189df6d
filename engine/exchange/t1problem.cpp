#include "engine/exchange/t1problem.h"

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/exchange/peerfile.h"
#include "engine/exchange/t1context.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace ndtune {

namespace {

constexpr std::array<const char*, 3> axes{"X", "Y", "Z"};
constexpr std::array<const char*, 3> blockNames{"block_size_x", "block_size_y", "block_size_z"};
constexpr std::array<const char*, 3> gridNames{"grid_size_x", "grid_size_y", "grid_size_z"};

std::string tomlValue(const Value& value)
{
    return toNumber(value) ? dumpJson(toJson(value)) : tomlString(toString(value));
}

/// A parameter's values without repeats, and with its Default first, since the first values make the baseline.
std::vector<Value> valuesOf(const Json& parameter, T1Context& context)
{
    const Json& source = parameter.at("Values");
    const auto listed =
        context.constants.evaluate(python::parse(source.is_string() ? source.get<std::string>() : dumpJson(source)));
    std::vector<Value> values;
    std::set<Value> seen;
    for (const Value& value : listed.asList()) {
        if (seen.insert(value).second)
            values.push_back(value);
    }
    if (values.empty())
        throw InputError("it has no values");
    Json preferred = parameter.value("Default", Json());
    if (preferred.is_array() && preferred.size() == 1)
        preferred = Json(preferred[0]);
    const auto first = std::ranges::find_if(values, [&](const Value& value) { return toJson(value) == preferred; });
    if (first != values.end())
        std::rotate(values.begin(), first, first + 1);
    return values;
}

std::string restateParameters(const Json& space, T1Context& context)
{
    std::string text = "\n[parameters]\n";
    for (const Json& parameter : space.at("TuningParameters")) {
        const auto name = parameter.at("Name").get<std::string>();
        try {
            if (!isIdentifier(name) || !context.parameters.insert(name).second)
                throw InputError("it must be a name in C, and differ from the others");
            auto values = valuesOf(parameter, context);
            std::vector<std::string> texts;
            for (const Value& value : values)
                texts.push_back(tomlValue(value));
            text += formatText("{} = [{}]\n", name, join(texts, ", "));
            context.constants.names[name] = python::Object::listOf(std::move(values));
        } catch (const InputError& error) {
            throw InputError(formatText("the parameter {}: {}", inQuotes(name), error.cause()));
        }
    }
    return text;
}

std::string restateConditions(const Json& space, T1Context& context)
{
    std::string text = "constraints = [\n";
    for (const Json& condition : space.value("Conditions", Json::array()))
        text += "    " + tomlString(context.expression(condition.at("Expression"), "the condition", true)) + ",\n";
    return text + "]\n";
}

/// Expressions for each axis.
struct LaunchSizes {
    std::array<std::string, 3> global;
    std::array<std::string, 3> local;
};

LaunchSizes statedSizes(const Json& kernel, T1Context& context)
{
    const auto type = kernel.value("GlobalSizeType", "OpenCL");
    if (type != "OpenCL" && type != "CUDA" && type != "Vulkan")
        throw InputError(inQuotes(type) + " is not a GlobalSizeType");
    LaunchSizes sizes;
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        const auto local = context.count(kernel.at("LocalSize").value(axes.at(axis), Json(1)), "LocalSize");
        const auto global = context.count(kernel.at("GlobalSize").value(axes.at(axis), Json(1)), "GlobalSize");
        sizes.local.at(axis) = local;
        sizes.global.at(axis) = type == "OpenCL" ? global : formatText("({}) * ({})", global, local);
    }
    return sizes;
}

/// Whether the stated sizes, at the parameters' first values, differ from `groups` groups of `local` on an axis.
bool statesOtherSizes(const Json& kernel, const T1Context& context, std::size_t axis, const std::string& groups,
                      const std::string& local)
{
    python::Evaluator first = context.constants;
    for (const std::string& name : context.parameters)
        first.names[name] = {context.constants.names.at(name).asList().front()};
    const auto stated = [&](const char* key) {
        const Json source = kernel.value(key, Json::object()).value(axes.at(axis), Json(1));
        return source.is_string() ? source.get<std::string>() : dumpJson(source);
    };
    const std::string unit = kernel.value("GlobalSizeType", "OpenCL") == "OpenCL" ? local : "1";
    try {
        const auto same = formatText("({}) == {} and ({}) == ({}) * {}", stated("LocalSize"), local,
                                     stated("GlobalSize"), groups, unit);
        return !first.evaluate(python::parse(same)).isTrue();
    } catch (const InputError&) {
        return true;
    }
}

/// Kernel Tuner covers ProblemSize with groups of block_size_x by block_size_y by block_size_z.
LaunchSizes coveringSizes(const Json& kernel, T1Context& context, std::string& defines)
{
    const std::vector<Value> extents = context.constants.names.at("ProblemSize").asList();
    const std::string source = readFile(context.locate(kernel.at("KernelFile"), "KernelFile"), PeerFile::maxBytes);
    LaunchSizes sizes;
    bool disagrees = false;
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        std::string local = blockNames.at(axis);
        if (!context.parameters.contains(local)) {
            local = axis == 0 ? "256" : "1";
            defines += formatText("{} = {}\n", blockNames.at(axis), local);
        }
        std::vector<std::string> factors;
        for (const Json& factor : kernel.value(std::string("GridDiv") + axes.at(axis), Json::array()))
            factors.push_back("(" + toString(valueFromJson(factor)) + ")");
        const std::string extent = axis < extents.size() ? toString(extents[axis]) : "1";
        const std::string divisor = factors.empty() ? local : join(factors, " * ");
        const std::string groups = formatText("-(-({}) // ({}))", extent, divisor);
        disagrees = disagrees || statesOtherSizes(kernel, context, axis, groups, local);
        sizes.local.at(axis) = local;
        const std::string grid =
            formatText("ceil_div({}, {})", context.count(extent, "ProblemSize"), context.count(divisor, "GridDiv"));
        sizes.global.at(axis) = grid + " * " + local;
        // Defining it for every kernel would change the source hashes of rows that are stored.
        if (source.find(gridNames.at(axis)) != std::string::npos)
            defines += formatText("{} = {}\n", gridNames.at(axis), tomlString(grid));
    }
    if (!context.parameters.contains(blockNames[0]))
        context.warnings.emplace_back("there is no parameter block_size_x, so groups are 256 wide, as in Kernel Tuner");
    if (disagrees)
        context.warnings.emplace_back("GlobalSize and LocalSize disagree with ProblemSize and GridDiv, which are used");
    return sizes;
}

std::string sizeList(const std::array<std::string, 3>& sizes)
{
    return formatText("[{}, {}, {}]", tomlString(sizes[0]), tomlString(sizes[1]), tomlString(sizes[2]));
}

/// The sizes that tell this problem from others of its kernel, as the end of a config id.
std::string readProblemSize(const Json& kernel, T1Context& context)
{
    context.isKernelTuner = kernel.contains("ProblemSize") && !kernel["ProblemSize"].is_null();
    if (!context.isKernelTuner)
        return {};
    std::string ending;
    std::vector<Value> extents;
    for (const Json& extent : kernel["ProblemSize"]) {
        extents.push_back(valueFromJson(extent));
        ending += extent.is_number_integer() ? "_" + dumpJson(extent) : "";
    }
    context.constants.names["ProblemSize"] = python::Object::listOf(std::move(extents));
    return ending;
}

std::string restateStage(const Json& kernel, T1Context& context)
{
    std::string defines = "\n[defines]\nkernel_tuner = 1\n";
    const LaunchSizes sizes =
        context.isKernelTuner ? coveringSizes(kernel, context, defines) : statedSizes(kernel, context);
    auto options = kernel.value("CompilerOptions", std::vector<std::string>());
    std::erase(options, "");
    if (context.isKernelTuner && !options.empty()) {
        context.warnings.emplace_back("CompilerOptions are ignored, as Kernel Tuner ignores them");
        options.clear();
    }
    const T1Arguments arguments = restateArguments(kernel, context);
    return (context.isKernelTuner ? defines : "") + arguments.buffers +
           formatText("\n[[stages]]\nsource = {}\nkernel = {}\noptions = {}\nglobal = {}\nlocal = {}\nargs = {}\n",
                      tomlLiteral(context.locate(kernel.at("KernelFile"), "KernelFile")),
                      tomlLiteral(kernel.at("KernelName")), tomlLiteral(join(options, " ")), sizeList(sizes.global),
                      sizeList(sizes.local), arguments.list);
}

void readBudget(const Json& items, Budget& budget, std::vector<std::string>& warnings)
{
    for (const Json& item : items) {
        const auto type = item.at("Type").get<std::string>();
        const auto value = item.at("BudgetValue").get<double>();
        if (type == "TuningDuration" && value > 0)
            budget.maxSeconds = value;
        else if (type == "ConfigurationCount" && value >= 1)
            budget.maxConfigs = static_cast<std::uint64_t>(std::min(value, 1e15));
        else
            warnings.push_back(formatText("the budget {} of {} is ignored; use --max-configs", inQuotes(type), value));
    }
}

} // namespace

bool isT1Problem(const std::string& path)
{
    if (!PeerFile::startsLikeOne(path))
        return false;
    try {
        const PeerFile file(path);
        return file.has("ConfigurationSpace") || file.has("KernelSpecification");
    } catch (const InputError&) {
        return false;
    }
}

std::vector<Value> t1ProblemSize(const std::string& path)
{
    T1Context context{path};
    PeerFile(path).read("KernelSpecification", [&](const Json& kernel) { readProblemSize(kernel, context); });
    return context.isKernelTuner ? context.constants.names.at("ProblemSize").asList() : std::vector<Value>();
}

T1Problem readT1Problem(const std::string& path)
{
    const PeerFile file(path);
    file.checkStructure();
    if (file.isCutOff())
        throw InputError(path, 0, "not valid JSON: it ends before its brackets are closed");
    for (const char* key : {"ConfigurationSpace", "KernelSpecification"}) {
        if (!file.has(key))
            throw InputError(path, 0, formatText("a T1 problem needs a {}", key));
    }
    file.read("General", [](const Json& general) {
        if (general.value("FormatVersion", Json(1)) > 1)
            throw InputError("this NDTune reads FormatVersion 1, not " + inQuotes(dumpJson(general["FormatVersion"])));
    });

    T1Problem problem{"format = 1\n"};
    T1Context context{path};
    file.read("KernelSpecification", [&](const Json& kernel) {
        if (const auto language = kernel.at("Language").get<std::string>(); lowerCase(language) != "opencl")
            throw InputError(
                formatText("the kernel's language is {}, and NDTune runs only OpenCL", inQuotes(language)));
        const auto name = kernel.at("KernelName").get<std::string>();
        problem.toml += formatText("config_id = {}\n", tomlLiteral(name + readProblemSize(kernel, context)));
    });
    file.read("ConfigurationSpace", [&](const Json& space) {
        const std::string parameters = restateParameters(space, context);
        problem.toml += restateConditions(space, context) + parameters;
    });
    file.read("KernelSpecification", [&](const Json& kernel) { problem.toml += restateStage(kernel, context); });
    file.read("Budget", [&](const Json& items) { readBudget(items, problem.budget, context.warnings); });
    for (const std::string& warning : context.warnings)
        problem.warnings.push_back(path + ": " + warning);
    return problem;
}

} // namespace ndtune
