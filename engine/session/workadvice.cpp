#include "engine/session/workadvice.h"

#include "engine/base/format.h"
#include "engine/base/text.h"

namespace ndtune {

namespace {

std::string adviceOnData(bool isCaptured)
{
    return isCaptured ? "Capture the program on input that gives this kernel work to do."
                      : "Give it data with fill = \"random\", a file or --input.";
}

} // namespace

std::uint64_t totalOf(std::span<const UsedBuffer> buffers, const std::function<std::uint64_t(const UsedBuffer&)>& count)
{
    std::uint64_t sum = 0;
    for (const UsedBuffer& buffer : buffers)
        sum += count(buffer);
    return sum;
}

std::string namesOf(std::span<const UsedBuffer> buffers, const std::function<bool(const UsedBuffer&)>& test)
{
    std::vector<std::string> names;
    for (const UsedBuffer& buffer : buffers) {
        if (test(buffer))
            names.push_back(inQuotes(buffer.spec->name));
    }
    return join(names, ", ");
}

Inconclusive wroteNothing(std::span<const UsedBuffer> buffers, bool isCaptured, const std::string& suspects)
{
    const std::string outputs = namesOf(buffers, &UsedBuffer::mayBeWritten);
    if (outputs.empty())
        return {Reason::NoWork, "The kernel writes to no buffer or image, so there is no output to check. Give it one, "
                                "and see that no output has access = \"read\" or is left out by an #if."};
    std::string advice = formatText("The baseline wrote nothing to {}, so no check of its output could fail.", outputs);
    if (isCaptured)
        return {Reason::NoWork, advice + " " + adviceOnData(true)};
    const std::string zeros = namesOf(buffers, [](const UsedBuffer& each) {
        return each.isRead && each.wasAllZero && (each.isKnownOutput || !each.mayBeWritten);
    });
    advice += suspects;
    if (!zeros.empty())
        advice += formatText(" It reads only zeros from {}. {}", zeros, adviceOnData(false));
    else if (suspects.empty())
        advice += " Check the global size, the build options and the data that decides whether it writes.";
    return {Reason::NoWork, advice};
}

Inconclusive wroteSliver(std::span<const UsedBuffer> buffers, std::uint64_t workItems, const std::string& suspects)
{
    return {Reason::NoWork,
            formatText("The baseline wrote only {} of the {} values of {} with its {} work-items, so its time and its "
                       "output say little.{} If it is meant to write so few, give the buffer sparse = true.",
                       totalOf(buffers, &UsedBuffer::written),
                       totalOf(buffers, [](const UsedBuffer& each) { return each.written > 0 ? each.values : 0; }),
                       namesOf(buffers, [](const UsedBuffer& each) { return each.written > 0; }), workItems, suspects)};
}

Inconclusive readNothing(const std::string& inputs, const std::string& suspects)
{
    return {Reason::NoWork,
            formatText("The baseline never reads {} and writes one constant, so it skips its real work.{}", inputs,
                       suspects)};
}

Inconclusive workedOnZeros(const std::string& inputs, bool isCaptured)
{
    return {Reason::NoWork,
            formatText("The baseline reads only zeros from {} and writes one constant, which a wrong size "
                       "could write as well. {}",
                       inputs, adviceOnData(isCaptured))};
}

} // namespace ndtune
