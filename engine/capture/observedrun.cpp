#include "engine/capture/observedrun.h"

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace ndtune {

namespace {

constexpr std::size_t lastOutputBytes = 4096;

/// The oldest time there is, for a file that does not exist.
std::filesystem::file_time_type writeTime(const std::filesystem::path& file)
{
    std::error_code error;
    return std::filesystem::last_write_time(file, error);
}

void addFile(OutputStream& stream, const std::filesystem::path& file)
{
    std::ifstream input(file, std::ios::binary);
    std::string block(1 << 16, '\0');
    while (input.read(block.data(), std::ssize(block)) || input.gcount() > 0)
        stream.add(std::string_view(block).substr(0, static_cast<std::size_t>(input.gcount())));
}

} // namespace

ObservedRun runObserved(const ProgramCommand& command, const LayerSettings& settings,
                        const std::vector<std::string>& checkFiles, const std::stop_token& stop)
{
    ObservedRun run;
    run.output.emplace_back("standard output");
    ProgramCommand observed = command;
    observed.output = [&](std::string_view text) {
        run.lastOutput += text;
        run.lastOutput.erase(0, run.lastOutput.size() - std::min(run.lastOutput.size(), lastOutputBytes));
        if (command.output)
            command.output(text);
    };
    observed.standardOutput = [&](std::string_view text) {
        run.output.front().add(text);
        observed.output(text);
    };
    const std::filesystem::path folder = command.workingFolder;
    std::vector<std::filesystem::file_time_type> timesBefore;
    for (const std::string& file : checkFiles)
        timesBefore.push_back(writeTime(folder / file));

    static_cast<ProgramRun&>(run) = runWithLayer(observed, settings, stop);

    for (std::size_t index = 0; index < checkFiles.size(); ++index) {
        const std::filesystem::path file = folder / checkFiles[index];
        OutputStream& stream = run.output.emplace_back(checkFiles[index]);
        // What an earlier run left must not pass for this run's output.
        if (std::error_code error; writeTime(file) == timesBefore[index] || !is_regular_file(file, error))
            run.unwrittenFiles.push_back(checkFiles[index]);
        else
            addFile(stream, file);
    }
    return run;
}

} // namespace ndtune
