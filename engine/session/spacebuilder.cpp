#include "engine/session/spacebuilder.h"

#include "engine/base/format.h"
#include "engine/problem/parameterspace.h"
#include "engine/problem/plan.h"
#include "engine/session/configlist.h"
#include "engine/session/jointspace.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

namespace ndtune {

namespace {

/// The product of several stages' sizes, or of sizes and parameters, is thinned to about this many points.
constexpr double maxJointPoints = 250'000;
/// But each choice of parameters keeps this many sizes, as far as a space can hold them.
constexpr double leastSizes = 24;
/// Where every choice of parameters launches differently, remembering them saves nothing and must not fill the memory.
constexpr std::size_t maxRememberedLaunches = 20'000;

/// The sizes that go with all parameter values that launch alike.
struct Sizes {
    SizeLists byStage;
    std::vector<Exclusion> excluded;

    bool operator<(const Sizes& other) const
    {
        const auto key = [](const Exclusion& each) { return std::tie(each.reason, each.count); };
        if (byStage != other.byStage)
            return byStage < other.byStage;
        return std::ranges::lexicographical_compare(excluded, other.excluded, {}, key, key);
    }
};

/// How often a choice of parameters had the same Sizes, and the first that did.
struct SizesUse {
    std::uint32_t number = 0;
    std::uint64_t count = 0;
    Values example;
};

class SpaceBuilder {
public:
    SpaceBuilder(const TuningUnit& unit, std::vector<StageFacts> facts, const SpaceOptions& options)
        : m_unit(unit), m_problem(*unit.problem), m_facts(std::move(facts)), m_options(options),
          m_free(freeStages(m_problem, unit.scope))
    {
        for (std::size_t index = unit.scope.first; index < unit.scope.end; ++index) {
            m_launchSlots |= m_problem.stages[index].launchSlots();
            if ((m_problem.stages[index].parameters & options.varied) == 0)
                continue;
            // Other values build another kernel, whose needs only its own build can tell.
            KernelInfo& kernel = m_facts[index].kernel;
            if (kernel.requiredSize != driverChoice)
                m_compiledIn.insert(index);
            kernel = {.maxGroupSize = kernel.maxGroupSize, .preferredMultiple = kernel.preferredMultiple};
        }
    }

    void build(RunInfo& info, const std::stop_token& stop)
    {
        Variables variables = m_problem.variables(m_unit.device, info.baseline.parameters);
        ParameterSpace parameters = m_options.listed.empty()
                                        ? enumerateParameters(m_problem, variables, m_options.varied, stop)
                                        : listedSpace(m_problem, m_options.listed);
        const auto choices = static_cast<double>(parameters.size);
        const double room = m_free.size() <= 1 && m_options.localSizes.mode == Mode::Full
                                ? Space::maxPoints / choices
                                : std::min(std::max(maxJointPoints / choices, leastSizes), Space::maxPoints / choices);
        m_sizesPerStage = static_cast<std::size_t>(
            std::max(1.0, std::pow(room, 1.0 / static_cast<double>(std::max<std::size_t>(m_free.size(), 1)))));

        const std::size_t width = parameters.axes.size();
        std::vector<std::size_t> launchAxes;
        for (std::size_t axis = 0; axis < width; ++axis) {
            if ((m_launchSlots & slots::only(slots::firstParameter + axis)) != 0)
                launchAxes.push_back(axis);
        }
        std::map<Sizes, SizesUse> distinct;
        std::map<std::vector<Space::Index>, SizesUse*> byLaunch;
        std::vector<Space::Index> launchKey(launchAxes.size());
        std::vector<std::uint32_t> sizesOfPoint(parameters.size);
        for (std::size_t point = 0; point < parameters.size; ++point) {
            if (stop.stop_requested())
                throw Stopped();
            const Space::Index* indices = parameters.indices.data() + point * width;
            for (std::size_t place = 0; place < launchAxes.size(); ++place)
                launchKey[place] = indices[launchAxes[place]];
            if (byLaunch.size() > maxRememberedLaunches)
                byLaunch.clear();
            SizesUse*& use = byLaunch[launchKey];
            if (use == nullptr) {
                for (std::size_t axis = 0; axis < width; ++axis)
                    variables[slots::firstParameter + axis] = parameters.axes[axis].values[indices[axis]];
                Sizes sizes;
                listSizes(variables, sizes);
                use = &distinct[std::move(sizes)];
                if (use->count == 0)
                    *use = {static_cast<std::uint32_t>(distinct.size() - 1), 0, m_problem.parameterValues(variables)};
            }
            ++use->count;
            sizesOfPoint[point] = use->number;
        }

        info.exclusions = std::move(parameters.exclusions);
        std::vector<const SizeLists*> lists(distinct.size());
        for (const auto& [sizes, use] : distinct)
            lists[use.number] = &sizes.byStage;
        for (const auto& [sizes, use] : distinct) {
            for (const auto& [reason, count, example] : sizes.excluded)
                addExclusion(info.exclusions, reason, {example.lws, example.wbsm, use.example}, count * use.count);
        }
        if (width == 0 && m_free.size() <= 1) {
            info.space = std::make_shared<const Space>(m_free.empty() ? Space() : Space::of(lists.front()->front()));
            return;
        }
        std::vector<std::string> stageNames;
        for (const std::size_t index : m_free)
            stageNames.push_back(m_problem.stages[index].name);
        info.space = std::make_shared<const Space>(jointSpace(std::move(parameters), lists, std::move(sizesOfPoint),
                                                              stageNames, m_options.localSizes.wbsm, stop));
    }

private:
    void listSizes(Variables& variables, Sizes& sizes)
    {
        const auto rejectAll = [&](const std::string& reason) {
            sizes.byStage.assign(m_free.size() + 1, {});
            sizes.excluded = {{reason, 1, {}}};
        };
        try {
            for (std::size_t index = m_unit.scope.first; index < m_unit.scope.end; ++index) {
                const StageSpec& stage = m_problem.stages[index];
                const bool runs = stage.when.holds(variables) && !m_compiledIn.contains(index);
                if (stage.isFree()) {
                    sizes.byStage.push_back(runs ? freeSizes(index, variables, sizes.excluded)
                                                 : std::vector<Configuration>(1));
                    continue;
                }
                if (!stage.when.holds(variables))
                    continue;
                const Size3 lws = ownLocalSize(stage, variables, m_unit.device);
                setLocalSize(variables, lws);
                if (const auto reason = whyStageCannotRun(stage, variables, m_unit.device, m_facts[index], lws))
                    return rejectAll(m_unit.isJoint() ? stage.name + ": " + *reason : *reason);
            }
        } catch (const InputError& error) {
            if (m_options.varied == slots::none)
                throw;
            rejectAll(error.cause());
        }
    }

    /// Many choices of parameters share a global size, and listing its local sizes is the costly part.
    std::vector<Configuration> freeSizes(std::size_t index, Variables& variables, std::vector<Exclusion>& excluded)
    {
        const StageSpec& stage = m_problem.stages[index];
        Slots deciding = stage.argumentSlots(ArgumentSpec::Kind::Local) | stage.slices.slotsUsed();
        for (const auto* sizes : {&stage.global, &stage.defaultLocal}) {
            for (const Expression& size : *sizes)
                deciding |= size.slotsUsed();
        }
        for (const ArgumentSpec& argument : stage.arguments)
            deciding |= argument.kind == ArgumentSpec::Kind::Local ? argument.when.slotsUsed() : slots::none;
        Variables key;
        for (std::size_t slot = slots::firstParameter; slot < variables.size(); ++slot) {
            if ((deciding & slots::only(slot)) != 0)
                key.push_back(variables[slot]);
        }
        if (m_listings.size() > maxRememberedLaunches)
            m_listings.clear();
        auto known = m_listings.find({index, key});
        if (known == m_listings.end()) {
            LocalSizes listing;
            listing.legal = listFreeSizes(index, variables, listing.excluded);
            known = m_listings.emplace(std::pair(index, key), std::move(listing)).first;
        }
        for (const auto& [reason, count, example] : known->second.excluded)
            addExclusion(excluded, reason, example, count);
        return known->second.legal;
    }

    std::vector<Configuration> listFreeSizes(std::size_t index, Variables& variables,
                                             std::vector<Exclusion>& excluded) const
    {
        const StageSpec& stage = m_problem.stages[index];
        if (m_options.keepsOwnSizes)
            return {{.lws = ownLocalSize(stage, variables, m_unit.device)}};
        LaunchRules rules = stageRules(stage, variables, m_unit.device, m_facts[index]);
        rules.mayExceedKernelLimit = m_options.mayExceedKernelLimit;
        LocalSizeOptions options = m_options.localSizes;
        options.wbsm = options.wbsm && index == m_free.front();
        auto [legal, left] = listLocalSizes(rules, options);
        for (const auto& [reason, count, example] : left)
            addExclusion(excluded, reason, example, count);

        std::erase_if(legal, [&](const Configuration& candidate) {
            const auto fits = [](std::uint64_t size, std::uint64_t limit) { return limit == 0 || size <= limit; };
            const bool tooLarge = !std::ranges::equal(candidate.lws, stage.maxLocal, fits);
            if (tooLarge)
                addExclusion(excluded, "larger than the problem's max_local", candidate);
            return tooLarge;
        });
        const auto needsTooMuch = [&](const Configuration& candidate) {
            setLocalSize(variables, candidate.lws);
            const auto reason = whyStageCannotRun(stage, variables, m_unit.device, m_facts[index], candidate.lws);
            if (reason)
                addExclusion(excluded, *reason, candidate);
            return reason.has_value();
        };
        if (std::ranges::count(stage.arguments, ArgumentSpec::Kind::Local, &ArgumentSpec::kind) > 0)
            std::erase_if(legal, needsTooMuch);
        if (legal.size() > m_sizesPerStage)
            thin(legal, std::max<std::uint64_t>(m_facts[index].kernel.preferredMultiple, 1), excluded);
        if (legal.empty() && m_free.size() > 1)
            legal.push_back({.lws = ownLocalSize(stage, variables, m_unit.device)});
        return std::move(legal);
    }

    /// Keeps the likeliest kind of size first: powers of two that fill whole warps, of those the flat and moderate ones
    /// before the rest, and then others that fill warps. Of the kind that does not fit, it keeps an even spread.
    void thin(std::vector<Configuration>& sizes, std::uint64_t multiple, std::vector<Exclusion>& excluded) const
    {
        const auto rank = [&](const Configuration& size) {
            const std::uint64_t items = volume(size.lws);
            if (items % multiple != 0)
                return 3;
            return !std::has_single_bit(items) ? 2 : size.lws[2] == 1 && items <= 8 * multiple ? 0 : 1;
        };
        std::ranges::stable_sort(sizes, {}, rank);
        addExclusion(excluded, "thinned out, to keep a joint space within its limit", sizes.back(),
                     sizes.size() - m_sizesPerStage);
        const auto pool = std::ranges::equal_range(sizes, rank(sizes[m_sizesPerStage - 1]), {}, rank);
        const std::size_t room = m_sizesPerStage - static_cast<std::size_t>(pool.begin() - sizes.begin());
        for (std::size_t place = 0; place < room; ++place)
            pool[static_cast<std::ptrdiff_t>(place)] =
                pool[static_cast<std::ptrdiff_t>((2 * place + 1) * pool.size() / (2 * room))];
        sizes.resize(m_sizesPerStage);
        sizes.shrink_to_fit();
    }

    const TuningUnit& m_unit;
    const Problem& m_problem;
    std::vector<StageFacts> m_facts;
    const SpaceOptions& m_options;
    std::vector<std::size_t> m_free;
    std::set<std::size_t> m_compiledIn; ///< stages whose size follows their parameters through reqd_work_group_size
    Slots m_launchSlots = slots::none;
    std::size_t m_sizesPerStage = 0;
    std::map<std::pair<std::size_t, Variables>, LocalSizes> m_listings; ///< by stage and the values that decide them
};

} // namespace

void buildSpace(const TuningUnit& unit, const std::vector<StageFacts>& facts, const SpaceOptions& options,
                RunInfo& info, const std::stop_token& stop)
{
    SpaceBuilder(unit, facts, options).build(info, stop);
}

} // namespace ndtune
