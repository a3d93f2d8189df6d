#include "tests/kernels/library.h"

#include "engine/base/installation.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <utility>

namespace ndtune::test {

namespace {

DeviceChoice runnerWith(std::vector<std::string> environment)
{
    if (environment.empty())
        return {};
    environment.insert(environment.begin(), "env");
    environment.push_back(installedPath("bin/ndtune-runner"));
    return {.runner = environment};
}

std::vector<Settings> everyCombination(const Choices& choices)
{
    std::vector<Settings> combinations(1);
    for (const auto& [name, values] : choices) {
        for (Settings settings : std::exchange(combinations, {})) {
            for (const std::string& value : values) {
                settings[name] = value;
                combinations.push_back(settings);
            }
        }
    }
    return combinations;
}

} // namespace

std::vector<Settings> cover(const Choices& choices)
{
    if (std::getenv("NDTUNE_ALL_VARIANTS") != nullptr)
        return everyCombination(choices);
    std::size_t longest = 1;
    for (const auto& [name, values] : choices)
        longest = std::max(longest, values.size());
    std::vector<Settings> covering(longest);
    for (std::size_t index = 0; index < longest; ++index) {
        for (const auto& [name, values] : choices)
            covering[index][name] = values[index % values.size()];
    }
    return covering;
}

std::vector<Shape> testShapes()
{
    return {{144, 52}, {8, 1}, {1, 1}, {2, 3}, {131, 37}, {1, 67}, {97, 2}};
}

Settings withShape(Settings settings, Shape shape)
{
    settings["width"] = std::to_string(shape.width);
    settings["height"] = std::to_string(shape.height);
    return settings;
}

std::string toString(const Settings& settings)
{
    std::string text;
    for (const auto& [name, value] : settings)
        text.append(text.empty() ? "" : " ").append(name).append("=").append(value);
    return text;
}

const std::string oclgrind = "/usr/lib/oclgrind/liboclgrind-rt-icd.so";

bool hasOclgrind()
{
    return std::filesystem::exists(oclgrind);
}

std::vector<std::string> underOclgrind()
{
    // Oclgrind 21.10 cannot run a function with restrict arguments once it is inlined.
    return {"OCL_ICD_VENDORS=" + oclgrind, "OCLGRIND_DATA_RACES=1", "OCLGRIND_UNIFORM_WRITES=1",
            "OCLGRIND_BUILD_OPTIONS=-Drestrict="};
}

Library::Library(const std::vector<std::string>& environment) : m_session(runnerWith(environment), *this) {}

Library::Outputs Library::run(const std::string& id, const Settings& settings,
                              const std::map<std::string, std::string>& inputs, const std::vector<std::string>& outputs,
                              const Table* table)
{
    TargetRequest request{id, settings};
    for (const auto& [name, bytes] : inputs)
        request.inputs[name] = m_files.write(name + ".raw", bytes);
    // A first launch compiles, which is slow on a busy machine.
    Outputs result{m_session.run(request, {.buffers = outputs, .timeoutSeconds = 300}, table)};
    for (const BufferData& buffer : result.pass.buffers)
        result.buffers[buffer.name] = toNumbers(buffer);
    return result;
}

Library::Outputs Library::runOn(const std::string& id, const Settings& settings, const Plane& src,
                                const std::vector<std::string>& outputs)
{
    return run(id, withShape(settings, {src.width, src.height}), {{"src", bytesOf<unsigned char>(src.values)}},
               outputs);
}

std::string Library::takeNotes()
{
    return std::exchange(m_notes, {});
}

void Library::noted(Severity /*severity*/, const std::string& text)
{
    m_notes += text + '\n';
}

} // namespace ndtune::test
