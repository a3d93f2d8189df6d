#include "engine/session/workcheck.h"

#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/session/suspects.h"
#include "engine/session/workadvice.h"

#include <algorithm>

namespace ndtune {

namespace {

/// A launch that writes less than this share of what it should cover must show that it reads more.
constexpr double leastCoverage = 0.1;
/// Above this share of NaNs and infinities, too few numbers are left to show a mistake.
constexpr double mostNotFinite = 2.0 / 3;
/// From this share of repeated values on, the output counts as one constant.
constexpr double constantShare = 0.9;
/// Each takes a launch.
constexpr std::size_t maxProbedBuffers = 8;

class WorkCheck {
public:
    WorkCheck(UnitAnalysis& analysis, const Configuration& baseline, const LaunchSurvey& survey, const Prober& probe)
        : m_analysis(analysis), m_problem(*analysis.unit().problem), m_baseline(baseline), m_survey(survey),
          m_probe(probe), m_launches(analysis.unit().stageLaunches(baseline))
    {
        for (const BufferSurvey& each : survey.buffers) {
            const auto isFlag = [&](const UnitLaunch& launch) {
                return m_problem.stages[launch.stage].untilZero == each.memory;
            };
            if (each.memory >= m_problem.memory.size() || std::ranges::any_of(m_launches, isFlag))
                continue;
            UsedBuffer buffer{each, &m_problem.memory[each.memory]};
            buffer.written = each.changed;
            if (const auto uses = analysis.usesOf(each.memory, baseline.parameters)) {
                buffer.isRead = std::ranges::any_of(*uses, &ArgumentFacts::read);
                buffer.isKnownOutput = each.mayBeWritten && std::ranges::any_of(*uses, &ArgumentFacts::written);
                buffer.mayBeWritten = buffer.isKnownOutput || each.changed > 0;
            }
            m_buffers.push_back(buffer);
        }
    }

    WorkAssessment assess(bool hasRealArguments)
    {
        WorkAssessment assessment;
        const bool mayBeSparse = hasRealArguments || isMeantToBeSparse();
        if (totalOf(m_buffers, &UsedBuffer::changed) == 0 || (!mayBeSparse && !coversEnough()))
            assessment.overwrites = countOverwrites();

        if (totalOf(m_buffers, &UsedBuffer::written) == 0)
            assessment.objection = wroteNothing(m_buffers, hasRealArguments, suspects(Reason::NoWork));
        else if (const auto zeros = blankInputs(hasRealArguments); !zeros.empty())
            assessment.objection = workedOnZeros(zeros, hasRealArguments);
        else if (!hasRealArguments && ignoresItsInputs())
            assessment.objection = readNothing(namesOf(m_buffers, &UsedBuffer::isInput), suspects(Reason::NoWork));
        else if (!mayBeSparse && !coversEnough() && !condensesItsInput())
            assessment.objection = wroteSliver(m_buffers, m_survey.workItems, suspects(Reason::NoWork));
        else
            assessment.objection = checkFiniteness(assessment.warnings);

        const auto isCompared = [](const UsedBuffer& buffer) { return buffer.written > 0 && buffer.spec->check; };
        assessment.isUnchecked = !m_survey.isCheckedLater && std::ranges::none_of(m_buffers, isCompared);
        return assessment;
    }

private:
    bool hasReference(const UsedBuffer& buffer) const
    {
        return std::ranges::count(m_survey.withReference, buffer.memory) > 0;
    }

    bool isMeantToBeSparse() const
    {
        const auto iterates = [&](const UnitLaunch& launch) {
            return m_problem.stages[launch.stage].untilZero.has_value();
        };
        return std::ranges::any_of(m_launches, iterates) || std::ranges::any_of(m_buffers, [&](const UsedBuffer& each) {
                   return each.spec->sparse || each.spec->used || (each.changed > 0 && hasReference(each));
               });
    }

    /// A value for each work-item, or all of its outputs where those are smaller.
    std::uint64_t expectedValues() const
    {
        return std::min(m_survey.workItems, totalOf(m_buffers, [](const UsedBuffer& buffer) {
                            return buffer.isKnownOutput || buffer.written > 0 ? buffer.values : 0;
                        }));
    }

    bool coversEnough() const
    {
        const auto written = static_cast<double>(totalOf(m_buffers, &UsedBuffer::written));
        return written > 0 && written >= leastCoverage * static_cast<double>(expectedValues());
    }

    std::map<std::uint64_t, std::uint64_t> countOverwrites()
    {
        std::vector<std::uint64_t> probed;
        for (const UsedBuffer& buffer : m_buffers) {
            if (buffer.mayBeWritten && buffer.changed < buffer.values && probed.size() < maxProbedBuffers)
                probed.push_back(buffer.memory);
        }
        std::map<std::uint64_t, std::uint64_t> overwrites;
        const auto counts = probed.empty() ? probed : m_probe(Probe::Overwrites, probed);
        for (std::size_t place = 0; place < probed.size(); ++place) {
            UsedBuffer& buffer = *std::ranges::find(m_buffers, probed[place], &UsedBuffer::memory);
            buffer.written += counts[place];
            if (counts[place] > 0 && buffer.spec->check && buffer.spec->reduction == MemorySpec::Reduction::None &&
                !buffer.spec->freeOrder)
                overwrites[buffer.memory] = counts[place];
        }
        return overwrites;
    }

    /// Whether the traced launches read much more than a sliver. Absent where unknown.
    std::optional<bool> tracesShowWideUse()
    {
        for (const UnitLaunch& launch : m_launches) {
            const Trace* trace = m_analysis.trace(launch);
            if (trace == nullptr || !trace->limitation().empty())
                return std::nullopt;
            std::uint64_t largest = 0;
            double read = 0;
            for (const BufferUse& use : trace->buffers) {
                largest = std::max(largest, use.bytes);
                read += use.read.launchBytes;
            }
            // A work-item that takes part reads at least a word, unless the buffers are smaller than that.
            if (read >= leastCoverage * static_cast<double>(std::min(largest, 4 * m_survey.workItems)))
                return true;
        }
        return false;
    }

    /// Whether few values are written because they sum up, or are picked from, the whole of the input.
    bool condensesItsInput()
    {
        std::uint64_t largest = 0;
        for (const UsedBuffer& buffer : m_buffers)
            largest = std::max(largest, buffer.isInput() ? buffer.bytes : 0);
        std::vector<std::uint64_t> inputs;
        for (const UsedBuffer& buffer : m_buffers) {
            const bool isLarge =
                4 * buffer.bytes >= largest && leastCoverage * static_cast<double>(buffer.values) >=
                                                   static_cast<double>(totalOf(m_buffers, &UsedBuffer::written));
            if (buffer.isInput() && isLarge)
                inputs.push_back(buffer.memory);
        }
        const bool isPerGroup = !m_analysis.perGroupOutputs(m_baseline.parameters).empty();
        const bool usesAtomics = std::ranges::any_of(m_launches, [&](const UnitLaunch& launch) {
            const KernelFacts* facts = m_analysis.facts(launch.stage, launch.parameters);
            return facts != nullptr && !facts->atomics.empty();
        });
        const auto isWide = tracesShowWideUse();
        // Without a large input it generates its data, as a Monte Carlo sum does, or it works in place.
        if (inputs.empty())
            return isWide == true || (largest == 0 && (isPerGroup || usesAtomics));
        if (isWide == false)
            return false;
        // A maximum need not change with the input's tail.
        return (isWide == true && (isPerGroup || usesAtomics)) || m_probe(Probe::Sensitivity, inputs).front() > 0;
    }

    /// Whether it has inputs, yet writes one constant without reading any, as when its main loop is empty.
    bool ignoresItsInputs()
    {
        const auto changed = static_cast<double>(totalOf(m_buffers, &UsedBuffer::changed));
        if (static_cast<double>(totalOf(m_buffers, &UsedBuffer::repeated)) < constantShare * changed ||
            std::ranges::none_of(m_buffers, &UsedBuffer::isInput))
            return false;
        return std::ranges::all_of(m_launches, [&](const UnitLaunch& launch) {
            const Trace* trace = m_analysis.trace(launch);
            return m_analysis.facts(launch.stage, launch.parameters) != nullptr && trace != nullptr &&
                   trace->limitation().empty() &&
                   std::ranges::none_of(trace->buffers, [](const BufferUse& use) { return use.read.accesses > 0; });
        });
    }

    /// The inputs that hold only zeros, where they make the output a constant that a wrong size could give as well.
    std::string blankInputs(bool hasRealArguments)
    {
        const auto isZero = [](const UsedBuffer& buffer) { return buffer.isInput() && buffer.wasAllZero; };
        const auto zeroBytes =
            totalOf(m_buffers, [&](const UsedBuffer& each) { return isZero(each) ? each.bytes : 0; });
        const auto inputBytes =
            totalOf(m_buffers, [](const UsedBuffer& each) { return each.isInput() ? each.bytes : 0; });
        if (zeroBytes == 0 || static_cast<double>(zeroBytes) < constantShare * static_cast<double>(inputBytes))
            return {};
        const auto changed = static_cast<double>(totalOf(m_buffers, &UsedBuffer::changed));
        const bool staysZero = changed == 0 && std::ranges::all_of(m_buffers, [](const UsedBuffer& buffer) {
                                   return buffer.written == 0 || buffer.wasAllZero;
                               });
        const bool isConstant =
            changed > 0 && static_cast<double>(totalOf(m_buffers, &UsedBuffer::repeated)) >= constantShare * changed;
        const auto dependsOnGroup = m_analysis.dependsOnGroup(m_baseline.parameters);
        const bool isBlank =
            staysZero ? !hasRealArguments || dependsOnGroup != false : isConstant && dependsOnGroup == true;
        return isBlank ? namesOf(m_buffers, isZero) : "";
    }

    std::string suspects(Reason reason) const { return suspectArguments(reason, m_analysis, m_baseline, m_survey); }

    std::optional<Inconclusive> checkFiniteness(std::vector<std::string>& warnings) const
    {
        const auto isSpoilt = [](std::uint64_t notFinite, std::uint64_t written) {
            return static_cast<double>(notFinite) > mostNotFinite * static_cast<double>(written);
        };
        for (const UsedBuffer& buffer : m_buffers) {
            if (buffer.notFinite == 0 || (!buffer.spec->check && !m_survey.isCheckedLater))
                continue;
            const std::string found =
                formatText("{} of the {} values that the baseline wrote to {} are NaN or infinite", buffer.notFinite,
                           buffer.written, inQuotes(buffer.spec->name));
            if (hasReference(buffer)
                    ? isSpoilt(totalOf(m_buffers, &UsedBuffer::notFinite), totalOf(m_buffers, &UsedBuffer::written))
                    : isSpoilt(buffer.notFinite, buffer.written))
                return Inconclusive{
                    Reason::NotFinite,
                    formatText("{}, and a wrong size could give those as well.{} Check that each input's "
                               "'fill' and 'range' suit the kernel.",
                               found, suspects(Reason::NotFinite))};
            warnings.push_back(found + "; only the others can show a mistake");
        }
        return std::nullopt;
    }

    UnitAnalysis& m_analysis;
    const Problem& m_problem;
    const Configuration& m_baseline;
    const LaunchSurvey& m_survey;
    const Prober& m_probe;
    std::vector<UnitLaunch> m_launches;
    std::vector<UsedBuffer> m_buffers;
};

} // namespace

WorkAssessment assessWork(UnitAnalysis& analysis, const Configuration& baseline, const LaunchSurvey& survey,
                          bool hasRealArguments, const Prober& probe)
{
    return WorkCheck(analysis, baseline, survey, probe).assess(hasRealArguments);
}

} // namespace ndtune
