#pragma once

#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/problem/problem.h"
#include "engine/problem/stagetrace.h"

#include <gtest/gtest.h>

namespace ndtune::test {

inline Problem problemInMemory(const std::string& source, const std::string& toml, const std::string& header = "")
{
    FileStore files;
    files.add("/k/k.cl", source);
    files.add("/k/k.h", header);
    files.add("/k/k.toml", toml);
    return loadProblem({"/k/k.toml"}, std::move(files));
}

/// For a kernel k(in, out) of floats, with random input.
inline std::string inAndOut(const std::string& global, std::uint64_t count, const std::string& moreArguments = "")
{
    return formatText(R"([buffers.in]
type = "float"
count = {0}
fill = "random"
[buffers.out]
type = "float"
count = {0}
[[stages]]
source = "k.cl"
kernel = "k"
global = [{1}]
args = ["in", "out"{2}]
)",
                      count, global, moreArguments);
}

/// The body begins on line 3.
inline std::string kernelWith(const std::string& body, const std::string& moreParameters = "")
{
    return "kernel void k(global const float* in, global float* out" + moreParameters +
           ") {\nint i = get_global_id(0), j = get_global_id(1), l = get_local_id(0);\n" + body + "\n}\n";
}

inline TraceProfile profileOf(const std::string& source, const std::string& toml, const Size3& lws,
                              const std::string& header = "")
{
    const Problem problem = problemInMemory(source, toml, header);
    TraceProfile profile = profileLaunch(traceRequest(problem, {}, {}, problem.stages.size() - 1, lws));
    EXPECT_EQ(profile.trace.failure, "");
    return profile;
}

/// "race 4 tile, out_of_bounds 5 in".
inline std::string hazardsOf(const Trace& trace)
{
    std::vector<std::string> parts;
    for (const Hazard& hazard : trace.hazards)
        parts.emplace_back(trimmed(formatText("{} {} {}", toString(hazard.kind), hazard.place.line, hazard.buffer)));
    return join(parts, ", ");
}

} // namespace ndtune::test
