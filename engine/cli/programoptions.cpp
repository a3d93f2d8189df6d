#include "engine/cli/programoptions.h"

#include "engine/base/files.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/capture/capturejson.h"
#include "engine/capture/childprocess.h"
#include "engine/capture/layersettings.h"
#include "engine/cli/console.h"
#include "engine/program/optimizejson.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstring>
#include <filesystem>

namespace ndtune {

namespace {

template <typename Result>
int exitStatusOf(const Result& result)
{
    return result.status;
}

int exitStatusOf(const OptimizeReport& report)
{
    return report.comparison.status;
}

/// A run can be long, so the report's path is checked first.
template <typename Work>
int runReported(const ProgramOptions& options, const Work& work)
{
    if (options.program.empty())
        throw InputError("name the program to run after --");
    if (!options.report.empty())
        requireFolderOf(options.report);
    try {
        const auto result = work(ProgramCommand{options.program});
        try {
            if (!options.report.empty())
                replaceFile(options.report, dumpJson(toJson(result), 2) + "\n");
        } catch (const Error& error) {
            printError(error.what());
        }
        if (options.json)
            printJson(toJson(result));
        return exitStatusOf(result);
    } catch (const CannotStart& error) {
        printError(error.what());
        return error.status();
    }
}

} // namespace

void ProgramOptions::addTo(Command command)
{
    command.texts("--kernel", kernels, "PATTERN", "Keep copies of these kernels only; * and ? are wildcards");
    command.text("--max-bytes", maxBytes, "SIZE", "The most content to store, such as 512M (default 2G)");
    command.flag("--json", json, "Print the report as JSON, after the program's own output");
    command.text("--report", report, "FILE", "Write the report to a file as JSON");
    command.texts("PROGRAM", program, "PROGRAM", "After --, the program and its arguments");
}

CaptureOptions ProgramOptions::captureOptions() const
{
    const auto bytes = maxBytes.empty() ? CaptureOptions::defaultMaxBytes : parseByteCount(maxBytes);
    if (!bytes)
        throw InputError("--max-bytes takes a size such as 512M, not " + inQuotes(maxBytes));
    return {out, kernels, *bytes};
}

int ProgramOptions::run(const std::function<ProgramRun(const ProgramCommand&)>& work) const
{
    return runReported(*this, work);
}

int ProgramOptions::run(const std::function<Comparison(const ProgramCommand&)>& work) const
{
    return runReported(*this, work);
}

int ProgramOptions::run(const std::function<OptimizeReport(const ProgramCommand&)>& work) const
{
    return runReported(*this, work);
}

unsigned checkedRunCount(std::uint64_t runs)
{
    constexpr std::uint64_t maxRuns = 10'000;
    if (runs > maxRuns)
        throw InputError(formatText("--runs takes at most {}", maxRuns));
    return static_cast<unsigned>(runs);
}

void requireFolderOf(const std::string& file)
{
    const auto folder = std::filesystem::absolute(file).parent_path();
    std::error_code error;
    if (!std::filesystem::is_directory(folder, error))
        throw InputError(file, 0, "cannot be written: there is no folder " + folder.string());
    if (std::filesystem::is_directory(file, error))
        throw InputError(file, 0, "cannot be written: it is a folder");
}

void printOutcome(const ProgramRun& run, const std::vector<std::string>& summary)
{
    std::ranges::for_each(run.capture.warnings, printWarning);
    if (run.signal != 0)
        printWarning(formatText("the program was ended by signal {} ({})", run.signal, ::strsignal(run.signal)));
    (run.capture.launches.empty() ? printWarning : printNote)(join(summary, "\n"));
}

} // namespace ndtune
