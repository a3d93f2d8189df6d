#include "engine/qt/bufferlabels.h"

#include <algorithm>
#include <string>

namespace ndtune {

namespace {

std::size_t scalarBytesOf(const BufferData& buffer)
{
    return sizeOf(parseElementType(buffer.type).value_or(ElementType()).scalar);
}

} // namespace

void labelBuffer(BufferData& buffer, const std::vector<CapturedArgument>& arguments)
{
    const auto found = std::ranges::find(arguments, buffer.name, &CapturedArgument::memory);
    if (found == arguments.end() || buffer.name.empty())
        return;
    buffer.name = memoryLabel(arguments, buffer.name);
    // A type that the user has given it in the problem file stays.
    if (found->element && scalarBytesOf(buffer) == 1 && buffer.bytes.size() % found->element->bytes() == 0)
        buffer.type = toString(*found->element);
}

std::vector<BufferInspection> inspectLabelled(Session& session, const RunInfo& info, const Configuration& configuration,
                                              double timeoutSeconds, const std::stop_token& stop)
{
    std::vector<BufferInspection> buffers = session.inspect(info, configuration, timeoutSeconds, stop);
    if (!info.target.problem)
        return buffers;
    const auto arguments = capturedArguments(*info.target.problem, 0, info.device, stop);
    for (BufferInspection& buffer : buffers) {
        const std::size_t was = scalarBytesOf(buffer.before);
        for (BufferData* state : {&buffer.before, &buffer.expected, &buffer.actual})
            labelBuffer(*state, arguments);
        // The mask had an entry for each byte, and now gets one for each value.
        const std::size_t merged = scalarBytesOf(buffer.before) / was;
        std::string differs(buffer.differs.size() / merged, 0);
        for (std::size_t at = 0; at < differs.size() * merged; ++at)
            differs[at / merged] = std::max(differs[at / merged], buffer.differs[at]);
        buffer.differs = std::move(differs);
    }
    return buffers;
}

} // namespace ndtune
