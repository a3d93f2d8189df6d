#include "engine/draft/drafter.h"

#include "engine/base/stopwatch.h"
#include "engine/draft/drafttrial.h"

#include <algorithm>
#include <bit>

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
        while (m_best.trace.ran() && !m_best.isSound() && (tryOtherGroups() || tryOtherScalars())) {
        }
        // A buffer that is exactly as large as the launch can take a picture.
        DraftChoices tight = m_best.built.choices;
        tight.trustsGuards = true;
        DraftBuilder::Built built = m_builder.build(tight);
        if (m_best.isSound() && !m_best.trace.cutShort &&
            problemText(built.draft, "") != problemText(m_best.built.draft, "")) {
            if (DraftTrial trial(std::move(built), m_stop); trial.isSound() && !trial.trace.cutShort)
                return trial;
        }
        return m_best;
    }

private:
    static constexpr int maxTrials = 40;
    static constexpr double maxSeconds = 15;

    bool hasTime() const { return m_trials < maxTrials && m_watch.seconds() < maxSeconds; }

    /// Gives false where more room cannot bring the trial's accesses in bounds.
    bool addRoom(const DraftTrial& trial, DraftChoices& choices) const
    {
        constexpr std::int64_t maxGrowth = 64;
        constexpr std::int64_t maxHalo = 16;
        const auto& arguments = m_builder.kernel().facts.arguments;
        bool changed = false;
        bool needsOffset = false;
        for (std::size_t index = 0; index < arguments.size(); ++index) {
            std::int64_t factor = 1;
            for (const Hazard& hazard : trial.trace.hazards) {
                const BufferUse* use = trial.useOf(index);
                if (hazard.kind != HazardKind::OutOfBounds ||
                    hazard.buffer != (use != nullptr ? use->name : arguments[index].name))
                    continue;
                const std::int64_t end =
                    std::max(hazard.offset + 1, use != nullptr ? std::max(use->read.end, use->written.end) : 0);
                const auto times = static_cast<std::uint64_t>(std::max<std::int64_t>(end, 1) - 1) /
                                       std::max<std::uint64_t>(hazard.bufferBytes, 1) +
                                   1;
                // A read outside an image does not tell on which side, so it is taken for a halo on both.
                if (hazard.offset >= 0 && !(hazard.space == MemorySpace::Image && hazard.access == AccessKind::Load))
                    factor = std::max<std::int64_t>(
                        static_cast<std::int64_t>(std::bit_ceil(std::min<std::uint64_t>(times, 2 * maxGrowth))), 2);
                else if (trial.built.choices.shifted.contains(index))
                    needsOffset = true;
                else if (use != nullptr)
                    changed = choices.shifted.insert(index).second || changed;
            }
            const std::int64_t grown = (choices.growth.contains(index) ? choices.growth[index] : 1) * factor;
            if (factor > 1 && grown <= maxGrowth) {
                choices.growth[index] = grown;
                changed = true;
            }
        }
        // With no argument to move the buffer's start, the launch begins inside the halo.
        if (needsOffset && choices.launchOffset < maxHalo) {
            choices.launchOffset += std::max<std::int64_t>(choices.launchOffset / 2, 1);
            changed = true;
        }
        return changed;
    }

    /// Tries the choices, with as much room in the buffers as helps.
    DraftTrial tryWithRoom(DraftChoices choices)
    {
        DraftTrial best(m_builder.build(choices), m_stop);
        ++m_trials;
        constexpr int patience = 4;
        DraftTrial latest = best;
        for (int fruitless = 0; fruitless < patience && hasTime() && addRoom(latest, choices); ++m_trials) {
            latest = DraftTrial(m_builder.build(choices), m_stop);
            const bool isBetter = latest.trace.ran() && latest.trace.hazards.size() < best.trace.hazards.size();
            fruitless = isBetter ? 0 : fruitless + 1;
            if (isBetter)
                best = latest;
        }
        return best;
    }

    bool improves(DraftChoices choices)
    {
        constexpr double leastGain = 0.02;
        if (!hasTime())
            return false;
        const DraftChoices first = m_builder.firstChoices();
        choices = {first.extents, first.inner, choices.group, 0, choices.scalars};
        DraftTrial trial = tryWithRoom(choices);
        // Smaller strides always cover more, but a sparse output is better than a race.
        const bool addsHazards = m_best.coverage() > 0 && trial.trace.hazards.size() > m_best.trace.hazards.size();
        if (addsHazards || trial.merit() <= m_best.merit() + leastGain)
            return false;
        m_best = std::move(trial);
        return true;
    }

    bool tryOtherGroups()
    {
        const DraftChoices choices = m_best.built.choices;
        const auto isOfGroup = [](const Hazard& hazard) {
            return hazard.space == MemorySpace::Local || hazard.kind != HazardKind::OutOfBounds;
        };
        if (m_builder.kernel().facts.requiredSize != Size3{} || choices.group == Size3{} ||
            std::ranges::none_of(m_best.trace.hazards, isOfGroup))
            return false;
        for (const std::uint64_t divisor : {2U, 4U}) {
            for (const unsigned axes : {3U, 1U, 2U}) {
                DraftChoices other = choices;
                for (std::size_t axis = 0; axis < 2; ++axis)
                    other.group[axis] = (axes >> axis & 1U) != 0 && other.group[axis] >= divisor
                                            ? other.group[axis] / divisor
                                            : other.group[axis];
                if (other.group != choices.group && m_groups.insert(other.group).second && improves(other))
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
                if (hasTime() && m_texts.insert(problemText(m_builder.build(other).draft, "")).second &&
                    improves(other))
                    return true;
            }
        }
        return false;
    }

    const DraftBuilder& m_builder;
    std::stop_token m_stop;
    Stopwatch m_watch;
    int m_trials = 0;
    std::set<Size3> m_groups;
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
        draft.warnings = {
            "Clang cannot read the source, so the draft follows the kernel's signature alone and was not tried: " +
            file.fault};
        return draft;
    }
    const DraftBuilder builder(file, modelKernel(file.source, declared.name, {stop}));
    const DraftTrial trial = DraftAdjuster(builder, stop).adjusted();
    ProblemDraft draft = trial.built.draft;
    draft.warnings = trial.warnings();
    return draft;
}

} // namespace ndtune
