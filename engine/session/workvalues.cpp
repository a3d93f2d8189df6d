#include "engine/session/workvalues.h"

#include "engine/base/format.h"
#include "engine/base/text.h"

#include <algorithm>

namespace ndtune {

namespace {

/// Above this share of NaNs and infinities, too few numbers are left to show a mistake.
constexpr double mostNotFinite = 2.0 / 3;
/// From this share of repeated values on, the output looks like one constant.
constexpr double constantShare = 0.9;

/// Also where nothing changes.
bool looksConstant(const SurveyedWork& work)
{
    return work.total(&UsedBuffer::repeated) >= constantShare * work.total(&UsedBuffer::changed);
}

bool tracesReadNothing(const SurveyedWork& work)
{
    return std::ranges::all_of(work.launches, [&](const UnitLaunch& launch) {
        const Trace* trace = work.analysis.trace(launch);
        return work.analysis.facts(launch.stage, launch.parameters) != nullptr && trace != nullptr &&
               trace->limitation().empty() &&
               std::ranges::none_of(trace->buffers, [](const BufferUse& use) { return use.read.accesses > 0; });
    });
}

/// The inputs that are too large to be settings, or a value to fill the output with.
std::vector<std::uint64_t> inputsWithData(const SurveyedWork& work)
{
    constexpr double leastShareOfOutput = 0.05;
    constexpr double fewValues = 64;
    const double least = std::max(fewValues, leastShareOfOutput * work.total(&UsedBuffer::written));
    std::vector<std::uint64_t> inputs;
    for (const UsedBuffer& buffer : work.buffers) {
        if (buffer.isInput() && !buffer.wasAllZero && static_cast<double>(buffer.values) >= least)
            inputs.push_back(buffer.memory);
    }
    return inputs;
}

/// Whether each output is one value from end to end. A mask of a smooth picture repeats too, but has edges.
bool isFilledWithOneValue(const SurveyedWork& work)
{
    constexpr std::uint64_t firstValues = 48; // which have none before them to repeat
    return std::ranges::all_of(work.buffers, [](const UsedBuffer& buffer) {
        return !buffer.isWritten() ||
               (buffer.repeated + firstValues >= buffer.values && buffer.values > 2 * firstValues);
    });
}

} // namespace

std::string adviceOnData(const SurveyedWork& work)
{
    return work.isCaptured ? "Capture the program on input that gives this kernel work to do."
                           : "Give it data with fill = \"random\", a file or --input.";
}

std::optional<Inconclusive> objectToBlankInputs(const SurveyedWork& work)
{
    const auto isZero = [](const UsedBuffer& buffer) { return buffer.isInput() && buffer.wasAllZero; };
    const double zeroBytes = work.total(&UsedBuffer::bytes, isZero);
    if (zeroBytes == 0 || zeroBytes < constantShare * work.total(&UsedBuffer::bytes, &UsedBuffer::isInput))
        return std::nullopt;
    const bool changes = work.total(&UsedBuffer::changed) > 0;
    const bool staysZero = !changes && std::ranges::all_of(work.buffers, [](const UsedBuffer& buffer) {
        return !buffer.isWritten() || buffer.wasAllZero;
    });
    const auto dependsOnGroup = work.analysis.dependsOnGroup(work.baseline.parameters);
    const bool isBlank = staysZero ? !work.isCaptured || dependsOnGroup != false
                                   : changes && looksConstant(work) && dependsOnGroup == true;
    if (!isBlank)
        return std::nullopt;
    return Inconclusive{Reason::NoWork, formatText("The baseline reads only zeros from {} and writes one constant, "
                                                   "which a wrong size could write as well. {}",
                                                   work.names(isZero), adviceOnData(work))};
}

std::optional<Inconclusive> objectToConstantOutput(const SurveyedWork& work)
{
    if (work.isCaptured || !looksConstant(work) || std::ranges::none_of(work.buffers, &UsedBuffer::isInput))
        return std::nullopt;
    const std::string inputNames = work.names(&UsedBuffer::isInput);
    if (tracesReadNothing(work))
        return Inconclusive{
            Reason::NoWork,
            formatText("The baseline never reads {} and writes one constant, so it skips its real work.{}", inputNames,
                       work.suspects(Reason::NoWork))};
    const std::vector<std::uint64_t> inputs = inputsWithData(work);
    const bool changesNothing = work.total(&UsedBuffer::changed) == 0;
    if (work.mayBeSparse() || inputs.empty() ||
        !(changesNothing || isFilledWithOneValue(work) || work.probe(Probe::Sensitivity, inputs).front() == 0))
        return std::nullopt;
    return Inconclusive{
        Reason::NoWork,
        formatText("From the data in {} the baseline makes {}, which a wrong size could write as well.{} Check that "
                   "each input's 'fill' and 'range' suit the kernel. If that is meant, give an output sparse = true.",
                   inputNames, changesNothing ? "only what its output held before" : "one constant",
                   work.suspects(Reason::NotFinite))};
}

std::optional<Inconclusive> objectToNotFinite(const SurveyedWork& work, std::vector<std::string>& warnings)
{
    for (const UsedBuffer& buffer : work.buffers) {
        if (buffer.notFinite == 0 || (!buffer.spec->check && !work.survey.isCheckedLater))
            continue;
        const std::string found = formatText("{} of the {} values that the baseline wrote to {} are NaN or infinite",
                                             buffer.notFinite, buffer.written, inQuotes(buffer.spec->name));
        // Where a reference expects them, the other outputs count too.
        const auto counts = [&](const UsedBuffer& each) { return buffer.hasReference || &each == &buffer; };
        if (work.total(&UsedBuffer::notFinite, counts) > mostNotFinite * work.total(&UsedBuffer::written, counts))
            return Inconclusive{Reason::NotFinite,
                                formatText("{}, and a wrong size could give those as well.{} Check that each input's "
                                           "'fill' and 'range' suit the kernel.",
                                           found, work.suspects(Reason::NotFinite))};
        warnings.push_back(found + "; only the others can show a mistake");
    }
    return std::nullopt;
}

} // namespace ndtune
