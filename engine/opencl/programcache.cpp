#include "engine/opencl/programcache.h"

#include "engine/base/format.h"
#include "engine/base/hash.h"
#include "engine/base/text.h"
#include "engine/opencl/deviceinfo.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>

namespace ndtune {

namespace {

constexpr std::size_t maxLogBytes = 16 << 10;

/// A driver before OpenCL 2.1 has no entry for the core call, but may have the extension's. From 3.0 both are optional.
cl::Program createFromIl(const Context& context, const std::string& bytes)
{
    cl_int status = CL_INVALID_OPERATION;
    cl_program made = nullptr;
    std::size_t versionsBytes = 0;
    if (context.info.hasExtension("cl_khr_il_program")) {
        const auto create = reinterpret_cast<decltype(&clCreateProgramWithIL)>(clGetExtensionFunctionAddressForPlatform(
            context.property(CL_DEVICE_PLATFORM, cl_platform_id{}), "clCreateProgramWithILKHR"));
        if (create != nullptr)
            made = create(context.context(), bytes.data(), bytes.size(), &status);
    } else if (openClVersion(context.info) >= 210 &&
               clGetDeviceInfo(context.device(), CL_DEVICE_IL_VERSION, 0, nullptr, &versionsBytes) == CL_SUCCESS &&
               versionsBytes > 1) {
        made = clCreateProgramWithIL(context.context(), bytes.data(), bytes.size(), &status);
    }
    if (status != CL_SUCCESS)
        throw cl::Error(status, "clCreateProgramWithIL");
    return cl::Program(made);
}

cl::Program create(const Context& context, const ProgramSpec& program)
{
    const std::string& bytes = *program.content.bytes;
    if (program.kind == ProgramSpec::Kind::Source)
        return {context.context, bytes};
    if (program.kind == ProgramSpec::Kind::Binary)
        return {context.context, {context.device}, cl::Program::Binaries{{bytes.begin(), bytes.end()}}};
    return createFromIl(context, bytes);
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

void ProgramCache::buildTogether(const std::vector<Build>& builds, unsigned threads,
                                 const std::function<void(const std::set<std::size_t>&)>& progress)
{
    std::vector<std::size_t> missing;
    std::set<std::string> seen;
    for (std::size_t index = 0; index < builds.size(); ++index) {
        if (missing.size() < capacity / 2 && !has(builds[index]) && seen.insert(keyOf(builds[index])).second)
            missing.push_back(index);
    }
    std::set<std::size_t> unfinished(missing.begin(), missing.end());
    std::mutex mutex;
    progress(unfinished);
    std::vector<Entry> built(missing.size());
    {
        std::atomic<std::size_t> next = 0;
        std::vector<std::jthread> workers;
        while (workers.size() < std::min<std::size_t>(threads, missing.size())) {
            workers.emplace_back([&] {
                for (std::size_t index = next++; index < missing.size(); index = next++) {
                    built[index] = compile(builds[missing[index]]);
                    const std::lock_guard lock(mutex);
                    unfinished.erase(missing[index]);
                    progress(unfinished);
                }
            });
        }
    }
    for (Entry& entry : built)
        keep(std::move(entry));
}

} // namespace ndtune
