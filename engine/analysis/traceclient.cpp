#include "engine/analysis/traceclient.h"

#include "engine/analysis/traceencoding.h"
#include "engine/base/format.h"

namespace ndtune {

TraceProfile profileLaunch(const TraceRequest& request, const AnalyserOptions& options)
{
    constexpr std::uint64_t maxContentBytes = 1 << 30;
    std::uint64_t contentBytes = 0;
    for (const TracedMemory& memory : request.memory)
        contentBytes += memory.content ? memory.content->size() : 0;
    if (contentBytes > maxContentBytes)
        return {{.failure = "its input passes the analyser's limit of " + formatBytes(maxContentBytes)}};
    if (!request.launch.source)
        return {{.failure = "the program is a binary, and the analyser reads only source"}};
    try {
        return askAnalyserFor<TraceProfile>("trace", request, options);
    } catch (const AnalyserError& error) {
        return {{.failure = error.what()}};
    }
}

} // namespace ndtune
