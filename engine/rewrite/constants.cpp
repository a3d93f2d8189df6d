#include "engine/rewrite/constants.h"

#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/rewrite/effects.h"

#include <cmath>
#include <cstring>

namespace ndtune {

namespace {

std::string scalarLiteral(Scalar scalar, const char* bytes)
{
    std::uint64_t bits = 0;
    std::memcpy(&bits, bytes, sizeOf(scalar));
    const double value = loadScalar(scalar, bytes);
    const auto exactly = [&](const char* integer) {
        return formatText("as_{}(({}){:#x})", toString(scalar), integer, bits);
    };
    const auto real = [](std::string digits) {
        return digits + (digits.find_first_of(".e") == digits.npos ? ".0" : "");
    };
    switch (scalar) {
    case Scalar::Half:
        return exactly("ushort");
    case Scalar::Float:
        return std::isnormal(static_cast<float>(value)) || bits == 0
                   ? real(formatText("{}", static_cast<float>(value))) + "f"
                   : exactly("uint");
    case Scalar::Double:
        // With -cl-single-precision-constant, digits would be read as a float.
        return std::isnormal(static_cast<float>(value)) && static_cast<float>(value) == value
                   ? real(formatText("{}", value))
                   : exactly("ulong");
    case Scalar::ULong:
        return formatText("{}ul", bits);
    case Scalar::Long:
        return bits == std::uint64_t{1} << 63 ? "LONG_MIN" : formatText("{}l", static_cast<std::int64_t>(bits));
    default:
        return formatText("{}{}", static_cast<std::int64_t>(value), scalar == Scalar::UInt ? "u" : "");
    }
}

std::size_t argumentNamed(const KernelTree& tree, const std::string& name)
{
    std::vector<std::string> names;
    for (std::size_t index = 0; index < tree.kernel().parameters.size(); ++index) {
        if (tree.argument(index).name == name)
            return index;
        names.push_back(tree.argument(index).name);
    }
    throw InputError(formatText("the kernel {} has no argument {}; its arguments are {}", inQuotes(tree.kernel().name),
                                inQuotes(name), join(names, ", ")));
}

std::string whyNotConstant(const KernelTree& tree, const OriginalLaunch& launch, std::size_t index)
{
    const auto& number = tree.argument(index).number;
    if (!number || index >= launch.arguments.size())
        return "is not a number or a vector";
    const OriginalLaunch::Argument& given = launch.arguments[index];
    return !given.whyVarying.empty()               ? given.whyVarying
           : given.bytes.size() != number->bytes() ? "is not given as a value of its type"
                                                   : "";
}

} // namespace

std::string literalOf(const ElementType& type, const std::string& bytes)
{
    std::vector<std::string> lanes;
    for (std::size_t lane = 0; lane < type.lanes; ++lane)
        lanes.push_back(scalarLiteral(type.scalar, &bytes[lane * sizeOf(type.scalar)]));
    return type.lanes == 1 ? lanes.front() : formatText("({})({})", toString(type), join(lanes, ", "));
}

std::vector<std::string> possibleConstants(const KernelTree& tree, const OriginalLaunch& launch, bool withReals)
{
    const VariableUse use = variableUse(tree.kernel().body);
    std::vector<std::string> names;
    for (std::size_t index = 0; index < tree.kernel().parameters.size(); ++index) {
        const TreeVariable& argument = tree.argument(index);
        if (whyNotConstant(tree, launch, index).empty() && use.used.contains(tree.kernel().parameters[index]) &&
            (withReals || !isFloating(argument.number->scalar)))
            names.push_back(argument.name);
    }
    return names;
}

void addConstants(Draft& draft)
{
    const KernelTree& tree = draft.tree;
    const VariableUse use = variableUse(tree.kernel().body);
    for (const std::string& name : draft.recipe.constants) {
        const std::size_t index = argumentNamed(tree, name);
        const TreeVariable& argument = tree.argument(index);
        if (const std::string why = whyNotConstant(tree, draft.launch, index); !why.empty())
            draft.refuse(RewriteKind::Constants, argument.at, formatText("the argument {} {}", inQuotes(name), why));
        const std::string& bytes = draft.launch.arguments[index].bytes;
        const bool isChanged = use.changed.contains(tree.kernel().parameters[index]);
        draft.parameters[index].newName = draft.name("unused_" + name);
        draft.prologue.push_back(formatText("{}{} = {};", isChanged ? "" : "const ",
                                            declarationOf(argument.typeText, name),
                                            literalOf(*argument.number, bytes)));
        draft.result.terms.constants[static_cast<unsigned>(index)] = bytes;
    }
}

} // namespace ndtune
