#include "engine/program/problemrule.h"

#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/capture/launchkey.h"
#include "engine/program/kernelfreedom.h"
#include "engine/program/winnercheck.h"
#include "engine/session/capturetarget.h"
#include "engine/session/loading.h"
#include "engine/session/rows.h"
#include "engine/session/target.h"
#include "engine/session/tuningunit.h"
#include "engine/table/format.h"
#include "engine/table/keyparts.h"
#include "engine/table/tablefile.h"

#include <algorithm>
#include <array>
#include <map>
#include <memory>

namespace ndtune {

namespace {

/// Finds out which of a problem's sizes set a stage's global size, by doubling each in turn.
class ProblemSizes {
public:
    ProblemSizes(const RunInfo& info, std::size_t stage) : m_info(info), m_stage(stage)
    {
        const TargetSummary::Stage own = stageWith({}).value();
        const auto ownWords = split(own.configId, "_");
        m_words.assign(ownWords.begin(), ownWords.end());
        for (const auto& [name, value] : info.sizes) {
            const auto* number = std::get_if<std::int64_t>(&value);
            const auto doubled = number != nullptr ? stageWith({{name, std::to_string(2 * *number)}}) : std::nullopt;
            if (!doubled || doubled->gws == own.gws || doubled->sourceHash != own.sourceHash)
                continue;
            for (std::size_t axis = 0; axis < 3; ++axis) {
                if (doubled->gws[axis] != own.gws[axis] && m_nameOfAxis[axis].empty())
                    m_nameOfAxis[axis] = name;
            }
            const auto words = split(doubled->configId, "_");
            for (std::size_t word = 0; word < std::min(words.size(), ownWords.size()); ++word)
                m_words[word] = words[word] == ownWords[word] ? m_words[word] : "*";
        }
    }

    /// Empty where no size of the key leaves the build as it is.
    std::string keyPattern() const
    {
        const std::string ending = m_info.key.substr(splitEnding(m_info.key).configId.size());
        return std::ranges::count(m_words, "*") == 0 ? "" : join(m_words, "_") + ending;
    }

    /// Nothing where scaling the sizes does not give exactly that global size.
    std::optional<TargetRequest> targetAt(const Size3& gws) const
    {
        std::map<std::string, std::string> settings;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            if (const std::string& name = m_nameOfAxis[axis]; !name.empty())
                settings[name] =
                    std::to_string(static_cast<std::uint64_t>(std::get<std::int64_t>(m_info.sizes.at(name))) *
                                   gws[axis] / m_info.rules.gws[axis]);
        }
        const auto stage = stageWith(settings);
        return stage && stage->gws == gws ? std::optional(targetWith(settings)) : std::nullopt;
    }

private:
    TargetRequest targetWith(std::map<std::string, std::string> settings) const
    {
        settings.insert(m_info.target.settings.begin(), m_info.target.settings.end());
        return {m_info.target.target, settings, m_info.target.inputs};
    }

    std::optional<TargetSummary::Stage> stageWith(const std::map<std::string, std::string>& settings) const
    {
        try {
            const auto stages = describeTarget(targetWith(settings)).stages;
            return m_stage < stages.size() ? std::optional(stages[m_stage]) : std::nullopt;
        } catch (const InputError&) {
            return std::nullopt;
        }
    }

    const RunInfo& m_info;
    std::size_t m_stage;
    std::array<std::string, 3> m_nameOfAxis;
    std::vector<std::string> m_words; ///< of the config id
};

struct RuleAttempt {
    std::optional<Row> row; ///< the run's, with its rule
    std::string whyNot;
};

RuleAttempt generaliseRun(Session& session, const Run& run, double timeoutSeconds, const std::stop_token& stop)
{
    const RunInfo& info = run.info;
    std::vector<Row> rows = rowsOf(run);
    if (targetKind(info.target) != TargetKind::Problem || rows.size() != 1 || !rows[0].parameters.empty())
        return {.whyNot = "only the row of one kernel without parameters can have one"};
    Row& row = rows[0];
    const std::size_t stage = tuningUnitOf(info).scope.first;
    if (const KernelFreedom freedom = kernelFreedom(info.target, stage, info.device, stop); !freedom.ignoresGroup)
        return {.whyNot = freedom.why};

    const WinnerCheck winner{session, run, run.result->best, timeoutSeconds, stop};
    std::optional<SizeRule> rule;
    if (isCapturedProblem(info.target.target)) {
        row.overridesProgram = info.origin.lws != driverChoice;
        rule =
            winner.ruleOfCapturedRow(row, {launchKeyPattern(info.kernel, info.origin.lws, row.key), row.gws, row.gws});
    } else {
        const ProblemSizes sizes(info, stage);
        if (sizes.keyPattern().empty())
            return {.whyNot = "its key has no size that can change without another build"};
        rule = checkedRule(row, {sizes.keyPattern(), row.gws, row.gws}, info.origin.lws,
                           [&](const Size3& gws, const Size3& lws) {
                               const auto target = sizes.targetAt(gws);
                               return target ? winner.on(*target, lws).result : CheckResult::Unknown;
                           });
    }
    if (!rule)
        return {.whyNot = "its local size gave wrong output at another global size"};
    row.rule = std::make_shared<const SizeRule>(*rule);
    return {row};
}

} // namespace

void requireTableForRules(const std::string& path)
{
    if (path.empty())
        throw InputError("rules are saved in a table, so name one with --table");
    if (const TableFormat& format = readTableOrNew(path).format(); !format.holds(Field::Rule))
        throw InputError(path, 0,
                         formatText("a table of {} cannot hold rules; name a .json table", format.application));
}

void saveRules(const Campaign& campaign, const std::vector<Run>& runs, RunObserver& observer,
               const std::stop_token& stop)
{
    Session session(campaign.devices.front(), observer);
    std::vector<Row> rows;
    try {
        for (const Run& run : runs) {
            if (!run.result->isConclusive())
                continue;
            const auto [row, whyNot] = generaliseRun(session, run, campaign.options.timeoutSeconds, stop);
            observer.noted(Severity::Note,
                           run.info.key + (row ? ": a rule " + toString(*row->rule) : ": no rule: " + whyNot));
            if (row)
                rows.push_back(*row);
        }
    } catch (const Stopped&) {
        observer.noted(Severity::Note, "The remaining rows have no rule.");
    }
    if (!rows.empty())
        putRows(campaign.table, rows);
}

} // namespace ndtune
