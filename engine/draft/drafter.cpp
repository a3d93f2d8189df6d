#include "engine/draft/drafter.h"

#include "engine/base/format.h"
#include "engine/base/stopwatch.h"
#include "engine/draft/draftroom.h"

#include <algorithm>

namespace ndtune {

namespace {

/// Changes one choice at a time, and keeps the change where the trial gets better.
class DraftAdjuster {
public:
    DraftAdjuster(const DraftBuilder& builder, const std::stop_token& stop)
        : m_builder(builder), m_stop(stop), m_best(tryWithRoom(builder.firstChoices()))
    {
    }

    DraftTrial adjusted()
    {
        const DraftTrial first = m_best;
        m_texts.insert(textOf(first.built.choices));
        while (m_best.trace.ran() && !m_best.isComplete() &&
               (tryOtherGroups() || tryOtherReals() || tryOtherScalars())) {
        }
        // Values that only lessen a fault are harder to correct than those that follow the source.
        const bool isStillSparse =
            first.isSound() ? !m_best.isComplete() : m_best.fault() <= DraftTrial::Fault::WritesLittle;
        if (isStillSparse && first.fault() != DraftTrial::Fault::WritesNothing &&
            first.hazardCount() <= m_best.hazardCount())
            return first;
        // A buffer that is exactly as large as the launch can take a picture.
        DraftChoices tight = m_best.built.choices;
        tight.trustsGuards = true;
        if (m_best.isSound() && !m_best.trace.cutShort && textOf(tight) != textOf(m_best.built.choices)) {
            if (DraftTrial trial = trialOf(tight); trial.isSound() && !trial.trace.cutShort)
                return trial;
        }
        return m_best;
    }

private:
    static constexpr int maxTrials = 40;
    static constexpr double maxSeconds = 15;

    bool hasTime() const { return m_trials < maxTrials && m_watch.seconds() < maxSeconds; }

    std::string textOf(const DraftChoices& choices) const { return problemText(m_builder.build(choices).draft, ""); }

    DraftTrial trialOf(const DraftChoices& choices)
    {
        ++m_trials;
        return {m_builder.kernel().facts, m_builder.build(choices), m_stop};
    }

    /// Tries the choices, with as much room in the buffers as helps.
    DraftTrial tryWithRoom(DraftChoices choices)
    {
        DraftTrial best = trialOf(choices);
        constexpr int patience = 4;
        DraftTrial latest = best;
        for (int fruitless = 0; fruitless < patience && hasTime() && addRoom(latest, choices);) {
            latest = trialOf(choices);
            const bool isBetter = latest.trace.ran() && latest.hazardCount() < best.hazardCount();
            fruitless = isBetter ? 0 : fruitless + 1;
            if (isBetter)
                best = latest;
        }
        return best;
    }

    bool improves(DraftChoices choices)
    {
        constexpr double leastGain = 0.02;
        if (!hasTime() || !m_texts.insert(textOf(choices)).second)
            return false;
        const DraftChoices first = m_builder.firstChoices();
        choices = {.extents = first.extents,
                   .inner = first.inner,
                   .group = choices.group,
                   .groupIsProven = choices.groupIsProven,
                   .scalars = choices.scalars,
                   .reals = choices.reals,
                   .realRange = choices.realRange};
        DraftTrial trial = tryWithRoom(choices);
        // Smaller strides always cover more, but a sparse output is better than a race. And a race is better than a
        // value that ends it by leaving most work-items idle, or by switching its line off.
        const bool isWorse =
            m_best.fault() > DraftTrial::Fault::Idle &&
            (trial.hazardCount() > m_best.hazardCount() || 4 * trial.trace.writingShare < m_best.trace.writingShare ||
             (!m_best.trace.hazards.empty() && trial.runsOnlyPartOf(m_best)));
        if (isWorse || trial.merit() <= m_best.merit() + leastGain)
            return false;
        m_best = std::move(trial);
        return true;
    }

    /// Work-items that a group lacks leave their part of local memory unwritten.
    bool tryLargerGroups(const Size3& group)
    {
        constexpr std::uint64_t largestGroup = 1024;
        for (const Size3& times : {Size3{2, 1, 1}, {1, 2, 1}, {2, 2, 1}, {4, 1, 1}, {1, 4, 1}, {8, 1, 1}, {16, 1, 1}}) {
            DraftChoices other = m_best.built.choices;
            other.group = {group[0] * times[0], group[1] * times[1], group[2]};
            other.groupIsProven = true;
            if (volume(m_best.built.trialSize) * volume(times) <= largestGroup && improves(other))
                return true;
        }
        return false;
    }

    bool trySmallerGroups(const Size3& group)
    {
        for (const std::uint64_t divisor : {2U, 4U}) {
            for (const unsigned axes : {3U, 1U, 2U}) {
                DraftChoices other = m_best.built.choices;
                other.groupIsProven = false;
                for (std::size_t axis = 0; axis < 2; ++axis)
                    other.group[axis] =
                        group[axis] / ((axes >> axis & 1U) != 0 && group[axis] >= divisor ? divisor : 1);
                if (other.group != group && improves(other))
                    return true;
            }
        }
        return false;
    }

    bool tryOtherGroups()
    {
        const KernelFacts& facts = m_builder.kernel().facts;
        const std::vector<Hazard>& hazards = m_best.trace.hazards;
        if (facts.requiredSize != Size3{})
            return false;
        if (std::ranges::count(hazards, HazardKind::UninitialisedRead, &Hazard::kind) > 0) {
            Size3 group{};
            std::copy_n(m_best.built.trialSize.begin(), facts.dimensions, group.begin());
            return tryLargerGroups(group);
        }
        const auto isOfGroup = [](const Hazard& hazard) {
            return hazard.space == MemorySpace::Local || hazard.kind != HazardKind::OutOfBounds;
        };
        return std::ranges::any_of(hazards, isOfGroup) && trySmallerGroups(Size3(m_best.built.choices.group));
    }

    bool tryOtherReals()
    {
        constexpr std::size_t maxChangedAlone = 6;
        const DraftBuilder::Built now = m_best.built;
        const DraftTrial::Fault fault = m_best.fault();
        if (fault != DraftTrial::Fault::NotFinite && fault != DraftTrial::Fault::Constant &&
            fault != DraftTrial::Fault::WritesNothing)
            return false;
        // Equal values cancel, and 1 changes nothing.
        DraftChoices distinct = now.choices;
        for (std::size_t index = 0; index < now.reals.size(); ++index)
            distinct.reals[now.reals[index]] = formatText("{:.2f}", 0.35 + 0.1 * static_cast<double>(index % 6));
        if (improves(distinct))
            return true;
        for (const char* range : {"1, 2", "0, 255", "-1, 1"}) {
            DraftChoices other = now.choices;
            other.realRange = range;
            if (improves(other))
                return true;
        }
        for (const char* value : {"0.0", "100.0"}) {
            for (std::size_t index = 0; index < std::min(now.reals.size(), maxChangedAlone); ++index) {
                DraftChoices other = now.choices;
                other.reals[now.reals[index]] = value;
                if (improves(other))
                    return true;
            }
        }
        return false;
    }

    bool tryOtherScalars()
    {
        using enum DraftChoices::Instead;
        const DraftBuilder::Built now = m_best.built;
        for (const auto value : {Zero, Width, One, Items, Two, Height, Inner}) {
            for (const auto& [symbol, mayBeZero] : now.adjustable) {
                if (value == Zero && !mayBeZero)
                    continue;
                DraftChoices other = now.choices;
                other.scalars[symbol] = value;
                if (improves(other))
                    return true;
            }
        }
        return false;
    }

    const DraftBuilder& m_builder;
    std::stop_token m_stop;
    Stopwatch m_watch;
    int m_trials = 0;
    std::set<std::string> m_texts; ///< of the drafts that have been tried
    DraftTrial m_best;
};

} // namespace

ProblemDraft draftProblem(const KernelFile& file, const std::string& kernel, const std::stop_token& stop)
{
    const KernelFacts& declared = file.kernel(kernel);
    if (!file.fault.empty()) {
        const DraftBuilder builder(file, {declared, {.complete = false}});
        ProblemDraft draft = builder.build(builder.firstChoices()).draft;
        markAsUntried(
            draft,
            "Clang cannot read the source, so the draft follows the kernel's signature alone and was not tried: " +
                file.fault);
        return draft;
    }
    const DraftBuilder builder(file, modelKernel(file.source, declared.name, {stop}));
    return DraftAdjuster(builder, stop).adjusted().reviewed();
}

} // namespace ndtune
