#include "engine/program/aclreplay.h"

#include "engine/base/text.h"
#include "engine/problem/problem.h"

#include <algorithm>
#include <filesystem>
#include <random>

namespace ndtune {

namespace {

/// ACL hands every tensor over as bytes, so the data must suit any type. Each pair of bytes is a half of 1 to 2 with
/// either sign, which makes every four a float of 0.008 to 2.
std::string generatedBytes(std::size_t count, std::mt19937& random)
{
    std::string bytes(count, '\0');
    for (std::size_t at = 0; at < count; ++at) {
        const auto bits = random() >> 8;
        bytes[at] = static_cast<char>(at % 2 == 0 ? bits : (bits & 0x83) | 0x3c);
    }
    return bytes;
}

bool isUniform(const MemorySpec& memory)
{
    constexpr std::size_t period = 4;
    const std::string_view bytes = *memory.file.content.bytes;
    return bytes.size() > period && bytes.substr(period) == bytes.substr(0, bytes.size() - period);
}

/// Without the program's own output, which no longer applies, so the baseline gives the reference.
Problem withGeneratedData(const Problem& captured, bool onlyUniform)
{
    FileStore files = captured.files;
    std::mt19937 random(1);
    for (const MemorySpec& memory : captured.memory) {
        if (memory.file && (!onlyUniform || isUniform(memory)))
            files.add(memory.file.path, generatedBytes(memory.file.content.bytes->size(), random));
    }
    std::string text;
    for (const std::string_view line : splitLines(*captured.files.files().at(captured.path).bytes))
        text.append(line.starts_with("reference =") ? "" : line).append("\n");
    files.add(captured.path, std::move(text));
    return loadProblem({captured.path}, std::move(files));
}

} // namespace

std::vector<AclReplay> replaysOf(const std::string& problemPath, const Size3& maxLocal)
{
    const Problem captured = loadProblem({std::filesystem::absolute(problemPath)});
    std::vector<AclReplay> replays;
    const auto add = [&](Problem problem, bool isGenerated) {
        Size3& limit = problem.stages.front().maxLocal;
        for (std::size_t axis = 0; axis < 3; ++axis)
            limit[axis] = limit[axis] == 0 ? maxLocal[axis] : std::min(limit[axis], maxLocal[axis]);
        replays.push_back(
            {{.target = captured.path, .problem = std::make_shared<const Problem>(std::move(problem))}, isGenerated});
    };
    const auto isWritten = [](const MemorySpec& memory) { return static_cast<bool>(memory.reference); };
    const auto isBlankInput = [](const MemorySpec& memory) {
        return memory.file && !memory.reference && isUniform(memory);
    };
    const bool wrote = std::ranges::any_of(captured.memory, isWritten);
    const bool isBlank = !wrote || std::ranges::any_of(captured.memory, isBlankInput);
    if (!isBlank)
        add(captured, false);
    add(withGeneratedData(captured, false), true);
    // A buffer of indices must stay as it is.
    if (isBlank)
        add(withGeneratedData(captured, true), true);
    return replays;
}

} // namespace ndtune
