#include "engine/program/aclreplay.h"

#include "engine/base/text.h"
#include "engine/capture/buildcache.h"
#include "engine/problem/job.h"
#include "engine/remote/runnerconnection.h"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <random>

namespace ndtune {

namespace {

/// ACL hands every tensor over as bytes, so the data must suit any type. Each pair of bytes is a half of 1 to 2 with
/// either sign, which makes every four a float of 0.008 to 2.
std::string generatedBytes(std::size_t count, std::mt19937_64& random)
{
    constexpr std::uint64_t signsAndFractions = 0x83ff'83ff'83ff'83ff;
    constexpr std::uint64_t exponents = 0x3c00'3c00'3c00'3c00;
    std::string bytes(count, '\0');
    for (std::size_t at = 0; at < count; at += sizeof(std::uint64_t)) {
        const std::uint64_t halves = (random() & signsAndFractions) | exponents;
        std::memcpy(&bytes[at], &halves, std::min(sizeof(halves), count - at));
    }
    return bytes;
}

bool isUniform(const MemorySpec& memory)
{
    constexpr std::size_t period = 4;
    const std::string_view bytes = *memory.file.content.bytes;
    return bytes.size() > period && bytes.substr(period) == bytes.substr(0, bytes.size() - period);
}

/// The problem with these files, and with `line` in the place of each line that sets `key`.
Problem withLineReplaced(const Problem& captured, FileStore files, const std::string& key, std::string_view line)
{
    std::string text;
    for (const std::string_view old : splitLines(*captured.files.files().at(captured.path).bytes))
        text.append(old.starts_with(key + " =") ? line : old).append("\n");
    files.add(captured.path, std::move(text));
    return loadProblem({captured.path}, std::move(files));
}

/// Without the program's own output, which no longer applies, so the baseline gives the reference.
Problem withGeneratedData(const Problem& captured, bool onlyUniform)
{
    FileStore files = captured.files;
    std::mt19937_64 random(1);
    for (const MemorySpec& memory : captured.memory) {
        if (memory.file && (!onlyUniform || isUniform(memory)))
            files.add(memory.file.path, generatedBytes(memory.file.content.bytes->size(), random));
    }
    return withLineReplaced(captured, std::move(files), "reference", "");
}

} // namespace

AclReplays::AclReplays(const CapturedLaunch& launch, const Size3& maxLocal, Session& session,
                       const std::stop_token& stop)
    : m_captured(loadProblem({std::filesystem::absolute(launch.problemPath)})), m_maxLocal(maxLocal)
{
    preferBinary(launch, session, stop);
}

/// A source costs a build and the analyser's traces, which take a second or two for each of ACL's kernels. The traces
/// look for overruns of local arrays and for races, so only a kernel with local memory keeps its source.
void AclReplays::preferBinary(const CapturedLaunch& launch, Session& session, const std::stop_token& stop)
{
    const StageSpec& stage = m_captured.stages.front();
    if (stage.program.kind != ProgramSpec::Kind::Source ||
        std::ranges::count(stage.arguments, ArgumentSpec::Kind::Local, &ArgumentSpec::kind) > 0)
        return;
    const std::string& source = *m_captured.files.files().at(stage.program.path).bytes;
    auto binary = CachedBuild(session.device(stop), source, launch.options).find();
    if (!binary)
        return;
    FileStore files = m_captured.files;
    files.add(pathBeside(m_captured.path, "cached.program"), *std::move(binary));
    const auto loaded = std::make_shared<const Problem>(
        withLineReplaced(m_captured, std::move(files), "source", "binary = \"cached.program\""));
    try {
        // NVIDIA's driver reports one byte for none.
        if (session.describe(loaded, {}, stop).front().kernel.localMemoryBytes <= 1)
            m_captured = *loaded;
    } catch (const WorkFailed&) {
        // The driver refuses its own binary, so the source is built.
    }
}

std::vector<AclReplays::Data> AclReplays::dataToTry() const
{
    const auto isWritten = [](const MemorySpec& memory) { return static_cast<bool>(memory.reference); };
    const auto isBlankInput = [](const MemorySpec& memory) {
        return memory.file && !memory.reference && isUniform(memory);
    };
    if (std::ranges::none_of(m_captured.memory, isWritten) || std::ranges::any_of(m_captured.memory, isBlankInput))
        return {Data::Generated, Data::PartlyGenerated};
    return {Data::Captured, Data::Generated};
}

TargetRequest AclReplays::target(Data data) const
{
    Problem problem = data == Data::Captured ? m_captured : withGeneratedData(m_captured, data != Data::Generated);
    Size3& limit = problem.stages.front().maxLocal;
    for (std::size_t axis = 0; axis < 3; ++axis)
        limit[axis] = limit[axis] == 0 ? m_maxLocal[axis] : std::min(limit[axis], m_maxLocal[axis]);
    return {.target = m_captured.path, .problem = std::make_shared<const Problem>(std::move(problem))};
}

} // namespace ndtune
