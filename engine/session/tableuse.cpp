#include "engine/session/tableuse.h"

#include "engine/base/format.h"
#include "engine/problem/parameterspace.h"
#include "engine/problem/plan.h"
#include "engine/session/loading.h"
#include "engine/session/rewriterows.h"
#include "engine/table/format.h"
#include "engine/table/keyparts.h"
#include "engine/table/rulelookup.h"
#include "engine/table/stale.h"
#include "engine/table/table.h"

#include <algorithm>
#include <cmath>

namespace ndtune {

namespace {

constexpr std::size_t maxHints = 4;

/// Takes the stage's parameters from its row, unless one of them cannot be.
std::optional<std::string> takeParameters(const Problem& problem, std::size_t stage, const Row& row, Values& parameters)
{
    Values taken = parameters;
    for (std::size_t index = 0; index < problem.parameters.size(); ++index) {
        const Parameter& parameter = problem.parameters[index];
        const auto given = row.parameters.find(parameter.name);
        if (given == row.parameters.end() || problem.ownerOf(index) != stage)
            continue;
        if (parameter.pinned && given->second != parameter.values.front())
            return formatText("it has {}={}, and {} is asked for", parameter.name, toString(given->second),
                              toString(parameter.values.front()));
        // A word goes into the build options, so it must be one that the problem offers.
        if (!toNumber(given->second) && std::ranges::count(parameter.listed, given->second) == 0)
            return formatText("the problem has no {}={}", parameter.name, toString(given->second));
        taken[parameter.name] = given->second;
    }
    parameters = std::move(taken);
    return std::nullopt;
}

/// Release 0.1.0 built every kernel for non-uniform groups where the device had them, so its rows need not divide.
bool needsUnaskedNonUniformGroups(const TuningUnit& unit, const StageSpec& stage, const Row& row,
                                  const Values& parameters)
{
    const Variables variables = unit.problem->variables(unit.device, parameters);
    if (row.rewrite || !stage.isFree() || stage.pad || volume(row.lws) == 0 || !stage.when.holds(variables))
        return false;
    const Size3 gws = globalSize(stage, variables);
    // Where the stage's own options may ask for them, the runner decides.
    return paddedSize(gws, row.lws) != gws &&
           !stage.nonUniform.value_or(unit.device.nonUniformGroups && !stage.options.empty());
}

} // namespace

TableChoice chooseFromTable(const TuningUnit& unit, const Table* table)
{
    const Problem& problem = *unit.problem;
    const std::size_t count = problem.stages.size();
    TableChoice result{{}, std::vector<const Row*>(count), std::vector<std::vector<std::string>>(count)};
    const auto drop = [&](std::size_t stage, const std::string& reason) {
        result.warnings[stage].push_back(formatText("the row {} is not used: {}", result.rows[stage]->key, reason));
        result.rows[stage] = nullptr;
    };
    const Values first = firstParameters(problem, unit.device);
    Values parameters = first;
    for (std::size_t stage = 0; table != nullptr && stage < count; ++stage) {
        result.rows[stage] = table->find(unit.keyOf(stage), unit.device.name);
        if (const auto reason = result.rows[stage] != nullptr
                                    ? takeParameters(problem, stage, *result.rows[stage], parameters)
                                    : std::nullopt)
            drop(stage, *reason);
    }
    const Expression* broken = brokenConstraint(problem, problem.variables(unit.device, parameters));
    result.choice = ownChoice(problem, unit.device, broken != nullptr ? first : parameters);

    for (std::size_t stage = 0; stage < count; ++stage) {
        if (broken != nullptr && result.rows[stage] != nullptr && !result.rows[stage]->parameters.empty())
            drop(stage, "its parameters break " + broken->text());
        if (const auto reason = result.rows[stage] != nullptr
                                    ? whyRewriteUnusable(*result.rows[stage], problem, stage,
                                                         problem.variables(unit.device, result.choice.parameters))
                                    : std::nullopt)
            drop(stage, *reason);
        // ACL's tables are always built for such groups.
        if (result.rows[stage] != nullptr && table->format().holds(Field::Parameters) &&
            needsUnaskedNonUniformGroups(unit, problem.stages[stage], *result.rows[stage], result.choice.parameters))
            drop(stage,
                 formatText("{} does not divide the global size{}", toString(result.rows[stage]->lws),
                            unit.device.nonUniformGroups ? "; non_uniform = true in the stage allows that" : ""));
        const Row* row = result.rows[stage];
        if (row == nullptr)
            continue;
        const StageSpec& spec = problem.stages[stage];
        if (const auto reason = whyStale(*row, {spec.sourceHash, spec.argumentsHash, unit.device.driver}))
            result.warnings[stage].push_back(
                formatText("the row {} is stale: {}; --retune measures it again", row->key, *reason));
        // A rewritten kernel's size need not suit the original.
        if (spec.isFree() && !row->rewrite) {
            result.choice.lws[stage] = row->lws;
            result.choice.wbsm[stage] = unit.device.batchSizeModifier ? row->wbsm : 0;
        }
    }
    return result;
}

std::vector<std::string> applyRules(const TuningUnit& unit, const Table* table, TableChoice& chosen)
{
    const RuleIndex rules = table != nullptr ? RuleIndex(*table) : RuleIndex();
    const Variables variables = unit.problem->variables(unit.device, chosen.choice.parameters);
    std::vector<std::string> notes;
    for (std::size_t stage = 0; stage < chosen.rows.size() && !rules.empty(); ++stage) {
        const StageSpec& spec = unit.problem->stages[stage];
        if (chosen.rows[stage] != nullptr || !spec.isFree() || !spec.when.holds(variables))
            continue;
        const Size3 gws = globalSize(spec, variables);
        const Row* row = rules.find(unit.keyOf(stage), unit.device.name, gws, UsableRewrites::WithoutConstants);
        // Only the source that was analysed is known not to depend on its group.
        if (row == nullptr || !row->parameters.empty() || whyStale(*row, {.sourceHash = spec.sourceHash}) ||
            whyRewriteUnusable(*row, *unit.problem, stage, variables))
            continue;
        // A kernel that depends on its group has a rule only for its rewrite, at the local size that it was tuned with.
        if (row->rewrite && !row->overridesProgram && chosen.choice.lws[stage] != driverChoice &&
            chosen.choice.lws[stage] != row->lws)
            continue;
        if (const auto lws = localSizeByRule(*row, gws, spec.pad)) {
            chosen.rows[stage] = table->find(row->key, row->device);
            chosen.byRule.insert(stage);
            chosen.choice.lws[stage] = *lws;
            chosen.choice.wbsm[stage] = unit.device.batchSizeModifier ? row->wbsm : 0;
            notes.push_back(formatText("{} has no row, and gets {} by the rule of {}", unit.keyOf(stage),
                                       toString(*lws), row->key));
        }
    }
    return notes;
}

std::vector<Configuration> hintsFromTable(const TuningUnit& unit, const Table* table, const RunInfo& info)
{
    if (table == nullptr)
        return {};
    const auto free = freeStages(*unit.problem, unit.scope);
    const std::string key = unit.keyOf(free.empty() ? unit.scope.first : free.front());
    const KeyParts ours = splitKey(key);
    // Taking a key apart is slow, so most of a large table is ruled out by one word.
    const std::string firstWord = ours.kernel.substr(0, ours.kernel.find('_'));
    std::vector<std::pair<double, Configuration>> found;
    for (std::size_t index = 0; index < table->size(); ++index) {
        const Row& row = table->row(index);
        if (row.key.find(firstWord) == std::string::npos || row.key == key ||
            (!row.device.empty() && row.device != unit.device.name) ||
            splitEnding(row.key).device() != ours.ending.device() || splitKey(row.key).kernel != ours.kernel)
            continue;
        Configuration hint = info.baseline;
        if (!free.empty()) {
            hint.lws = row.lws;
            hint.wbsm = row.wbsm;
        }
        for (auto& [name, value] : hint.parameters) {
            if (const auto given = row.parameters.find(name); given != row.parameters.end())
                value = given->second;
        }
        const double ratio =
            (static_cast<double>(volume(row.gws)) + 1) / (static_cast<double>(volume(info.rules.gws)) + 1);
        if (info.space->find(hint))
            found.emplace_back(std::abs(std::log(ratio)), std::move(hint));
    }
    std::ranges::sort(found, {}, [](const auto& each) { return each.first; });
    std::vector<Configuration> hints;
    for (const auto& [distance, hint] : found) {
        if (hints.size() < maxHints && std::ranges::count(hints, hint) == 0)
            hints.push_back(hint);
    }
    return hints;
}

} // namespace ndtune
