#include "engine/session/rewritestage.h"

#include "engine/base/format.h"
#include "engine/base/hash.h"
#include "engine/base/text.h"
#include "engine/capture/capture.h"
#include "engine/capture/sourcescan.h"
#include "engine/problem/plan.h"
#include "engine/problem/rewrittenstages.h"
#include "engine/problem/stagesource.h"
#include "engine/problem/stagetrace.h"
#include "engine/rewrite/patch.h"
#include "engine/rewrite/sourcelines.h"
#include "engine/session/capturetarget.h"
#include "engine/session/unitanalysis.h"

#include <algorithm>
#include <filesystem>

namespace ndtune {

namespace {

std::string bytesOfNumber(const ArgumentSpec& argument, const ElementType& type, const Variables& variables)
{
    std::string bytes(type.bytes(), '\0');
    for (std::size_t lane = 0; lane < type.lanes; ++lane) {
        const Expression& number = argument.numbers[std::min(lane, argument.numbers.size() - 1)];
        number.store(type.scalar, variables, &bytes[lane * sizeOf(type.scalar)]);
    }
    return bytes;
}

/// What the program did with the arguments of a captured launch. Nothing for any other problem.
std::optional<CapturedLaunch> capturedLaunchOf(const Problem& problem)
{
    if (!isCapturedProblem(problem.path))
        return std::nullopt;
    const Capture capture = readCapture(std::filesystem::absolute(problem.path).parent_path());
    const auto found = std::ranges::find(capture.launches, problem.configId, &CapturedLaunch::configId);
    return found != capture.launches.end() ? std::optional(*found) : std::nullopt;
}

bool hasStatedTolerance(const MemorySpec& memory)
{
    return (memory.tolerance && memory.tolerance.number() > 0) ||
           (memory.relativeTolerance && memory.relativeTolerance.number() > 0);
}

/// The problem's file that a #line directive names, or null.
const std::pair<const std::string, FileStore::File>* fileNamed(const Problem& problem, const std::string& name)
{
    const auto normal = [](const std::string& path) { return std::filesystem::absolute(path).lexically_normal(); };
    const auto wanted = normal(pathBeside(problem.path, name));
    for (const auto& file : problem.files.files()) {
        if (normal(file.first) == wanted)
            return &file;
    }
    return nullptr;
}

OriginalProgram originalProgramOf(const Problem& problem, const StageSpec& stage, const std::string& options)
{
    OriginalProgram original{contentHash(withoutInertText(*problem.files.files().at(stage.program.path).bytes)),
                             std::string(trimmed(options))};
    for (const SourceLine& line : sourceLines(*stage.program.content.bytes, "")) {
        const auto* file = line.place.line == 0 ? fileNamed(problem, line.place.file) : nullptr;
        if (file != nullptr && file->first != stage.program.path)
            original.includedFiles[std::filesystem::absolute(file->first).lexically_normal()] = file->second.hash;
    }
    return original;
}

} // namespace

RewritableStage::RewritableStage(const TuningUnit& unit, const Values& parameters, const RewriteOptions& options,
                                 const std::stop_token& stop)
    : m_unit(unit), m_variables(unit.problem->variables(unit.device, parameters)),
      m_kernel(analyseForRewriting(stageSource(*unit.problem, spec(), m_variables, unit.device),
                                   spec().kernel.expand(m_variables), {stop}))
{
    const StageSpec& stage = spec();
    m_launch = {.dimensions = static_cast<unsigned>(std::max(stage.global.size(), stage.offset.size())),
                .gws = globalSize(stage, m_variables),
                .offset = evaluateSize(stage.offset, m_variables, 0),
                .overlaps = overlappingArguments(*unit.problem, stage, m_variables)};
    if (stage.pad && !stage.local.empty())
        m_launch.gws = paddedSize(m_launch.gws, ownLocalSize(stage, m_variables, unit.device));
    readArguments(options);
    // A search ends at a hazard of any baseline but a program's own launch.
    if (!options.recipe.empty() || (options.any() && isCapturedProblem(unit.problem->path))) {
        // As the search's check of hazards asks, so that the answer comes from the cache.
        const bool isIndependent = stage.isFree() && !stage.pad && !m_kernel.facts.dependsOnGroup();
        const TraceRequest request =
            traceRequest(*unit.problem, unit.device, parameters, unit.scope.first,
                         isIndependent ? driverChoice : ownLocalSize(stage, m_variables, unit.device));
        for (const Hazard& hazard : traceLaunch(request, {stop}).hazards) {
            if (hazard.kind == HazardKind::Race && hazard.space != MemorySpace::Local)
                m_launch.race = hazard.place;
        }
    }
    m_original = originalProgramOf(*unit.problem, stage, m_kernel.options);
}

void RewritableStage::readArguments(const RewriteOptions& options)
{
    const std::optional<CapturedLaunch> captured = capturedLaunchOf(*m_unit.problem);
    const std::vector<const ArgumentSpec*> present = presentArguments(spec(), m_variables);
    for (unsigned index = 0; index < std::min(present.size(), m_kernel.tree.kernel().parameters.size()); ++index) {
        const ArgumentSpec& argument = *present[index];
        OriginalLaunch::Argument& given = m_launch.arguments.emplace_back(OriginalLaunch::Argument{argument.bytes});
        const auto& type = m_kernel.tree.argument(index).number;
        const auto varies = [](const Expression& number) { return (number.slotsUsed() & ~slots::configuration) != 0; };
        if (argument.kind == ArgumentSpec::Kind::Memory && !options.exact)
            m_launch.mayChangeResults |= hasStatedTolerance(m_unit.problem->memory[argument.index]);
        if (std::ranges::any_of(argument.numbers, varies))
            given.whyVarying = "follows the local size or the slice";
        else if (std::ranges::count(options.varyingArguments, index) > 0 ||
                 (captured && captured->arguments.varyingScalars.contains(index)))
            given.whyVarying = "changes from one of the program's launches to the next";
        else if (captured && captured->count > 1 && !captured->arguments.known)
            given.whyVarying =
                "may change between launches, which this capture did not record; capture the program again";
        else if (argument.kind == ArgumentSpec::Kind::Numbers && type)
            given.bytes = bytesOfNumber(argument, *type, m_variables);
    }
}

std::shared_ptr<const RewrittenKernel> RewritableStage::rewrite(const Recipe& recipe) const
{
    RewrittenKernel rewritten = rewriteKernel(m_kernel, m_launch, recipe, OtherKernels::Emptied);
    if (recipe.changesLaunch() && (spec().argumentSlots(ArgumentSpec::Kind::Numbers) & slots::localSize) != 0)
        throw RewriteRefused(recipe.has(RewriteKind::Coarsen) ? RewriteKind::Coarsen : RewriteKind::Reorder,
                             spec().place, "an argument tells the kernel its local size");
    rewritten.original = m_original;
    return std::make_shared<const RewrittenKernel>(std::move(rewritten));
}

std::string RewritableStage::patch(const RewrittenKernel& rewritten, const Size3& lws) const
{
    const Problem& problem = *m_unit.problem;
    std::string head = formatText("Rewrite {} with {}\n\n", spec().kernel.expand(m_variables), rewritten.recipe);
    for (const std::string& term : describeTerms(m_kernel.tree, rewritten))
        head += "It holds only where " + term + ".\n";
    if (!trimmed(m_kernel.options + rewritten.options).empty())
        head += formatText("It holds only for the build options: {}\n",
                           trimmed(m_kernel.options + " " + rewritten.options));
    if (rewritten.kernel != spec().kernel.expand(m_variables))
        head += formatText("A macro defines the kernel, so launch its copy {} instead.\n", rewritten.kernel);
    if (rewritten.mapping.dimensions != 0)
        head += describeLaunch(rewritten.mapping) + "\n";
    head += formatText("Measured on {} with the global size {} and the local size {}.\n\n", m_unit.device.name,
                       toString(rewritten.mapping.globalSize(m_launch.gws, lws)), toString(lws));
    const auto read = [&](const std::string& name) {
        const auto* file = fileNamed(problem, name);
        return file != nullptr ? std::optional(*file->second.bytes) : std::nullopt;
    };
    return head + patchBetween(*spec().program.content.bytes,
                               rewriteKernel(m_kernel, m_launch, parseRecipe(rewritten.recipe)).source,
                               std::filesystem::path(spec().program.path).filename(), read);
}

std::string recipeOf(const Configuration& configuration)
{
    const auto found = configuration.parameters.find(rewriteAxisName);
    return found != configuration.parameters.end() ? toString(found->second) : "";
}

Configuration withRecipe(Configuration configuration, const std::string& recipe)
{
    configuration.parameters.erase(rewriteAxisName);
    if (!recipe.empty())
        configuration.parameters[rewriteAxisName] = recipe;
    return configuration;
}

std::string describeLaunch(const LaunchMapping& mapping)
{
    std::vector<std::string> originals;
    std::vector<std::string> sizes;
    for (std::size_t axis = 0; axis < mapping.dimensions; ++axis) {
        const std::uint64_t factor = mapping.factors[mapping.order[axis]];
        originals.emplace_back(1, "xyz"[axis]);
        sizes.push_back("xyz"[mapping.order[axis]] + (factor > 1 ? formatText(" / {}", factor) : ""));
    }
    if (sizes.empty())
        return {};
    return formatText("Pass the old global size ({}) as further int arguments. Launch over ({}), rounded up to whole "
                      "groups{}.",
                      join(originals, ", "), join(sizes, ", "),
                      mapping.order != LaunchMapping().order ? ", with any offset in the same order" : "");
}

} // namespace ndtune
