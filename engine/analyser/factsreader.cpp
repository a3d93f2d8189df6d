#include "engine/analyser/factsreader.h"

#include "engine/analyser/argumentuses.h"
#include "engine/analyser/evaluation.h"
#include "engine/analyser/groupuses.h"
#include "engine/analyser/impliedgroup.h"
#include "engine/analyser/signature.h"
#include "engine/analyser/translationunit.h"
#include "engine/base/text.h"

#include <algorithm>

namespace ndtune {

namespace {

/// Which of an argument's numbers lies at that byte.
std::size_t partAt(const ArgumentFacts& argument, std::uint64_t offset)
{
    if (argument.type)
        return offset / sizeOf(argument.type->scalar);
    std::size_t part = 0;
    for (const MemberFacts& member : argument.members) {
        if (offset < member.offset + member.count * member.type.bytes())
            return part + (offset - std::min(offset, member.offset)) / sizeOf(member.type.scalar);
        part += member.count * member.type.storedLanes();
    }
    return part;
}

Symbolic valueOfArgument(SymbolTable& symbols, const ArgumentFacts& argument, std::size_t index, SyntaxType type)
{
    if (argument.kind != ArgumentFacts::Kind::Scalar)
        return {.pointees = {{Pointee::Kind::Argument, index}}};
    const auto number = [&](std::uint64_t offset) {
        return symbols.argument(IndexSymbol::Kind::Argument, index, partAt(argument, offset));
    };
    return symbols.shaped(type, number, argument.type ? number(0).symbols() : SymbolTable::Sources());
}

/// The kernels that a skipped branch spells out.
void addHiddenKernels(const TranslationUnit& unit, TextRange branch, std::vector<HiddenKernel>& hidden)
{
    const std::vector<SourceToken> tokens = unit.tokens(branch);
    // The directive's line, with those that continue it.
    std::string condition;
    for (const std::string_view line : splitLines(std::string_view(unit.text()).substr(branch.begin, 2000))) {
        const std::string_view text = trimmed(line);
        condition += text.substr(0, text.size() - (text.ends_with('\\') ? 1 : 0));
        if (!text.ends_with('\\'))
            break;
    }
    condition = trimmed(condition.substr(0, std::min(condition.find("//"), condition.find("/*"))));
    bool inKernel = false;
    for (std::size_t at = 0; at + 2 < tokens.size(); ++at) {
        const std::string& word = tokens[at].text;
        if (inKernel && word == "void" && tokens[at + 2].text == "(")
            hidden.push_back({tokens[at + 1].text, condition, unit.placeAt(branch.begin)});
        inKernel = word == "kernel" || word == "__kernel" || (inKernel && word != "void" && word != ";");
    }
}

SourceFault faultOf(const TranslationUnit::Diagnostic& error)
{
    using enum SourceFault::Missing;
    // libclang gives a diagnostic no identity but its English text.
    static const std::map<std::string_view, SourceFault::Missing> openings{
        {"unknown type name ", Type},
        {"use of undeclared identifier ", Value},
        {"implicit declaration of function ", Function}};
    const std::vector<std::string_view> quoted = split(error.message, "'");
    if (quoted.size() < 3)
        return {error.place, error.message};
    if (quoted[2].starts_with(" file not found"))
        return {error.place, error.message, Include, std::string(quoted[1])};
    const auto found = openings.find(quoted[0]);
    return found == openings.end() ? SourceFault{error.place, error.message}
                                   : SourceFault{error.place, error.message, found->second, std::string(quoted[1])};
}

} // namespace

ModelledKernel readKernelFacts(const FactsRequest& request)
{
    const TranslationUnit unit(request.source);
    const Cursor kernel = unit.kernel(request.kernel);
    ModelledKernel result{readSignature(kernel)};
    auto& [facts, model] = result;
    Evaluation evaluation(model);
    evaluation.localArrays = addNamedUses(kernel, facts);
    std::vector<Symbolic> arguments;
    for (const Cursor& parameter : kernel.arguments())
        arguments.push_back(
            valueOfArgument(evaluation.symbols, facts.arguments[arguments.size()], arguments.size(), parameter.type()));
    try {
        followFunction(evaluation, kernel, arguments);
    } catch (const Evaluation::TooLong&) {
        model.complete = false;
    }
    model.dropUnusedSymbols();
    refineGroupUses(model, facts);
    addArgumentUses(model, facts);
    addImpliedGroup(model, facts);
    return result;
}

KernelList readKernelList(const KernelSource& source)
{
    const TranslationUnit unit(source);
    KernelList list;
    for (const Cursor& kernel : unit.kernels())
        addNamedUses(kernel, list.kernels.emplace_back(readSignature(kernel)));
    for (const TextRange& branch : unit.skippedRanges())
        addHiddenKernels(unit, branch, list.hidden);
    for (const TranslationUnit::Diagnostic& error : unit.errors())
        list.faults.push_back(faultOf(error));
    return list;
}

} // namespace ndtune
