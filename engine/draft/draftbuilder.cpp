#include "engine/draft/draftbuilder.h"

#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/base/value.h"
#include "engine/draft/draftmemory.h"
#include "engine/draft/launchextents.h"
#include "engine/draft/scalarsolver.h"

#include <algorithm>
#include <utility>

namespace ndtune {

namespace {

// A launch within these takes some tens of milliseconds on a CPU, and still fills a GPU.
constexpr double modestBytes = 72 << 20;
constexpr double modestWork = 1 << 25;

/// How often the innermost loop's body runs in a launch.
double workOf(const IndexModel& model, const DraftLaunch& launch, IndexRanges& ranges, const Amounts& amounts)
{
    const auto most = [&](const Polynomial& value) {
        return static_cast<double>(amounts.valueOf(ranges.of(value).high));
    };
    double deepest = 1;
    for (const IndexedAccess& access : model.accesses) {
        double turns = 1;
        for (const std::size_t counter : access.loops) {
            const std::vector<Polynomial>& loop = model.symbols[counter].operands;
            // A loop that lies around a position, or between two loaded values, is short though its ends range widely.
            const bool isLocal = loop.size() < 3 || (model.dependsOn(loop[0], IndexSymbol::Kind::Contents)) ||
                                 (model.axisOf(loop[0]) && model.axisOf(loop[2] - loop[0]) && model.axisOf(loop[2]));
            turns *= isLocal ? draftRowLength : std::max(most(loop[2] - loop[0]) / std::max(most(loop[1]), 1.0), 1.0);
        }
        deepest = std::max(deepest, turns);
    }
    return deepest * static_cast<double>(amounts.valueOf(launch.items()));
}

/// Gives false where nothing is left to halve.
bool halve(DraftChoices& choices)
{
    constexpr std::uint64_t smallLaunch = 8192;
    constexpr std::int64_t least = 16;
    const auto longest = std::max_element(choices.extents.rbegin(), choices.extents.rend());
    if (choices.inner > least && (volume(choices.extents) <= smallLaunch || *longest <= least))
        choices.inner /= 2;
    else if (*longest > least)
        *longest /= 2;
    else
        return false;
    return true;
}

/// Sets a scalar's value, from those of its parts.
void describeScalar(const std::vector<ScalarPart>& parts, const DraftChoices& choices, ScalarSolver& solver,
                    const Amounts& amounts, ProblemDraft::Argument& argument)
{
    const ArgumentFacts& declared = argument.declared;
    std::vector<std::string> values;
    std::vector<std::string> notes;
    std::string bytes(declared.bytes, '\0');
    for (const ScalarPart& part : parts) {
        auto [amount, reason] = solver.solutionOf(part);
        values.push_back(amounts.textOf(amount));
        auto number = static_cast<double>(amounts.valueOf(amount));
        if (isFloating(part.type)) {
            values.back() = choices.reals.contains(part.name) ? choices.reals.at(part.name)
                                                              : part.meaning.usualReal(part.isCompared);
            number = *parseReal(values.back());
            reason = {"", part.isUsed || !part.symbol || parts.size() > 1};
        }
        storeScalar(part.type, number, &bytes[part.offset]);
        argument.isGuess = argument.isGuess || reason.isGuess;
        const std::string note =
            !declared.type ? part.name.substr(declared.name.size() + 1) + " = " + toString(Value(number)) : reason.text;
        if (!note.empty() && std::ranges::count(notes, note) == 0 && notes.size() < 16)
            notes.push_back(note);
    }
    argument.note = join(notes, ", ");
    argument.value = declared.type ? join(values, ", ") : "";
    for (const char byte : declared.type ? "" : bytes)
        argument.value += formatText("{:02x}", static_cast<unsigned>(static_cast<unsigned char>(byte)));
    // Bytes cannot follow the sizes.
    argument.isGuess = argument.isGuess || !declared.type;
}

} // namespace

DraftBuilder::DraftBuilder(const KernelFile& file, ModelledKernel kernel)
    : m_file(file), m_kernel(std::move(kernel)), m_parts(scalarParts(m_kernel))
{
    for (const ArgumentFacts& argument : m_kernel.facts.arguments) {
        if (argument.kind == ArgumentFacts::Kind::Other)
            throw InputError(file.request.path, m_kernel.facts.place.line,
                             formatText("the argument {} is a {}, which a problem file cannot give",
                                        inQuotes(argument.name), argument.typeName));
    }
}

DraftChoices DraftBuilder::firstChoices() const
{
    const KernelFacts& facts = m_kernel.facts;
    DraftChoices choices;
    choices.group = facts.requiredSize != Size3{} ? facts.requiredSize : facts.impliedSize;
    const auto items = [&] {
        return std::max<std::uint64_t>(choices.group[0], 1) * std::max<std::uint64_t>(choices.group[1], 1) *
               std::max<std::uint64_t>(choices.group[2], 1);
    };
    while (facts.requiredSize == Size3{} && items() > 1024)
        *std::max_element(choices.group.rbegin(), choices.group.rend()) /= 2;
    choices.extents = firstExtents(m_kernel, choices.group);
    choices.inner = std::ranges::count(choices.extents, 1U) >= 2 ? 256 : 64;
    return choices;
}

DraftBuilder::Built DraftBuilder::buildExactly(const DraftChoices& choices) const
{
    Amounts amounts;
    const DraftLaunch launch(m_kernel, choices, amounts);
    IndexRanges ranges(m_kernel, launch, amounts);
    ScalarSolver solver(m_kernel, m_parts, choices, launch, ranges, amounts);
    DraftMemory memory(m_kernel, choices, launch, ranges, amounts);

    Built built{.choices = choices, .trialSize = launch.trialSize(), .guessesLocalSize = launch.guessesLocalSize()};
    ProblemDraft& draft = built.draft;
    draft = {m_file.request.path, m_file.request.includeFolders, m_file.request.options, m_file.guessedDefines,
             m_kernel.facts.name};
    for (std::size_t index = 0; index < m_kernel.facts.arguments.size(); ++index) {
        ProblemDraft::Argument& argument =
            draft.arguments.emplace_back(ProblemDraft::Argument{m_kernel.facts.arguments[index]});
        argument.type = argument.declared.typeName;
        memory.describe(index, argument);
        std::vector<ScalarPart> own = m_parts;
        std::erase_if(own, [&](const ScalarPart& part) { return part.argument != index; });
        if (argument.declared.kind == ArgumentFacts::Kind::Scalar)
            describeScalar(own, choices, solver, amounts, argument);
    }
    launch.writeTo(draft);
    draft.sizes = amounts.sizesText();

    bool fitsTypes = true;
    for (const bool guessed : {true, false}) {
        for (const ScalarPart& part : m_parts) {
            if (isFloating(part.type) || !part.symbol)
                continue;
            const auto [value, reason] = solver.solutionOf(part);
            fitsTypes = fitsTypes && holdsInteger(part.type, amounts.valueOf(value));
            if (part.isUsed && reason.isGuess == guessed)
                built.adjustable.emplace_back(*part.symbol, reason.mayBeZero && !part.divides &&
                                                                !part.multipliesPosition && !part.separatesPlanes);
        }
    }
    for (const ScalarPart& part : m_parts) {
        if (isFloating(part.type) && (part.isUsed || !part.symbol))
            built.reals.push_back(part.name);
    }
    built.growsWithGroup = memory.growsWithGroup();
    built.bytes = memory.bytes();
    built.fits =
        fitsTypes && memory.fitsUsualDevices() && workOf(m_kernel.model, launch, ranges, amounts) <= modestWork;
    built.isModest = built.fits && built.bytes <= modestBytes;
    return built;
}

DraftBuilder::Built DraftBuilder::build(DraftChoices choices) const
{
    Built built = buildExactly(choices);
    if (built.growsWithGroup) {
        choices.keepsGlobalSize = true;
        built = buildExactly(choices);
    }
    std::vector<Built> larger;
    while (!built.isModest && halve(choices))
        larger.push_back(std::exchange(built, buildExactly(choices)));
    // Where the source's constants lay the buffers out, a smaller launch only leaves them unused.
    constexpr double littleMore = 1.25;
    const auto first = std::ranges::find_if(
        larger, [&](const Built& each) { return each.fits && each.bytes <= littleMore * built.bytes; });
    return first != larger.end() && !built.isModest ? *first : built;
}

} // namespace ndtune
