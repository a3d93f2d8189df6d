#include "engine/opencl/programcache.h"

#include "engine/base/format.h"
#include "engine/base/hash.h"
#include "engine/base/text.h"

#include <algorithm>
#include <atomic>
#include <set>
#include <thread>

namespace ndtune {

namespace {

constexpr std::size_t maxLogBytes = 16 << 10;

cl::Program create(const Context& context, const ProgramSpec& program)
{
    const std::string& bytes = *program.content.bytes;
    if (program.kind == ProgramSpec::Kind::Source)
        return {context.context, bytes};
    if (program.kind == ProgramSpec::Kind::Binary)
        return {context.context, {context.device}, cl::Program::Binaries{{bytes.begin(), bytes.end()}}};

    // Drivers before OpenCL 2.1 have no entry for the core call, but may have the extension's.
    auto fromIl = &clCreateProgramWithIL;
    if (context.info.hasExtension("cl_khr_il_program")) {
        cl_platform_id platform = nullptr;
        clGetDeviceInfo(context.device(), CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, nullptr);
        fromIl = reinterpret_cast<decltype(fromIl)>(
            clGetExtensionFunctionAddressForPlatform(platform, "clCreateProgramWithILKHR"));
    } else if (context.info.version < "OpenCL 2.1") {
        fromIl = nullptr;
    }
    cl_int status = CL_INVALID_OPERATION;
    const cl_program made =
        fromIl != nullptr ? fromIl(context.context(), bytes.data(), bytes.size(), &status) : nullptr;
    if (status != CL_SUCCESS)
        throw cl::Error(status, "clCreateProgramWithIL");
    return cl::Program(made);
}

} // namespace

ProgramCache::Entry ProgramCache::compile(const Build& build) const
{
    Entry entry{.key = keyOf(build)};
    try {
        entry.program = create(m_context, build.program);
        entry.program.build({m_context.device}, build.options.c_str());
    } catch (const cl::BuildError& error) {
        const auto logs = error.getBuildLog();
        const auto log =
            logs.empty() ? std::string_view() : trimmed(logs.front().second.c_str()).substr(0, maxLogBytes);
        entry.failure = formatText("{} does not compile:\n{}", build.program.path,
                                   log.empty() ? messageOf(error) : std::string(log));
    } catch (const cl::Error& error) {
        entry.failure = formatText("{} cannot be loaded on this device: {}", build.program.path, messageOf(error));
    }
    return entry;
}

void ProgramCache::keep(Entry entry)
{
    m_entries.push_front(std::move(entry));
    m_places[m_entries.front().key] = m_entries.begin();
    if (m_entries.size() > capacity) {
        m_places.erase(m_entries.back().key);
        m_entries.pop_back();
    }
}

cl::Program ProgramCache::get(const Build& build)
{
    if (const auto found = m_places.find(keyOf(build)); found != m_places.end())
        m_entries.splice(m_entries.begin(), m_entries, found->second);
    else
        keep(compile(build));
    if (!m_entries.front().failure.empty())
        throw BuildFailure(m_entries.front().failure);
    return m_entries.front().program;
}

cl::Program ProgramCache::get(const std::string& source, const std::string& options)
{
    return get(
        {{.path = "NDTune's own kernel", .content = {std::make_shared<const std::string>(source), contentHash(source)}},
         options});
}

void ProgramCache::buildTogether(const std::vector<Build>& builds, unsigned threads)
{
    std::vector<const Build*> missing;
    std::set<std::string> seen;
    for (const Build& build : builds) {
        if (missing.size() < capacity / 2 && !has(build) && seen.insert(keyOf(build)).second)
            missing.push_back(&build);
    }
    std::vector<Entry> built(missing.size());
    {
        std::atomic<std::size_t> next = 0;
        std::vector<std::jthread> workers;
        while (workers.size() < std::min<std::size_t>(threads, missing.size())) {
            workers.emplace_back([&] {
                for (std::size_t index = next++; index < missing.size(); index = next++)
                    built[index] = compile(*missing[index]);
            });
        }
    }
    for (Entry& entry : built)
        keep(std::move(entry));
}

} // namespace ndtune
