#pragma once

#include "engine/capture/capture.h"

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

namespace ndtune {

/// A user's program, unmodified.
struct ProgramCommand {
    std::vector<std::string> words;
    std::string workingFolder;            ///< empty for this process's
    std::vector<std::string> environment; ///< NAME=VALUE entries to add
    /// Gets its standard output and error as they come, on the calling thread; it then has no input, and a stop ends
    /// its children too. Without this it shares this process's streams and terminal.
    std::function<void(std::string_view)> output;
    /// With `output`, takes the standard output apart from it.
    std::function<void(std::string_view)> standardOutput;
};

struct CaptureOptions {
    static constexpr std::uint64_t defaultMaxBytes = std::uint64_t{2} << 30;

    std::string folder;               ///< new, empty, or a capture to add to
    std::vector<std::string> kernels; ///< shell patterns of the kernels to keep copies of; empty for all
    std::uint64_t maxBytes = defaultMaxBytes;
};

struct ProgramRun {
    int status = 0; ///< 128 plus the signal where one ended it
    int signal = 0;
    bool stopped = false;
    double wallSeconds = 0;
    Capture capture; ///< of this run alone
};

// These block until the program ends. A stop asks it to end, kills it after two seconds, and returns what there is.
// They throw InputError for an unusable folder or table, CannotStart (childprocess.h), or Error.

struct LayerSettings;
/// Without a folder in the settings, and unless they ask for copies, the launches are listed and nothing stays on disk.
ProgramRun runWithLayer(const ProgramCommand& command, LayerSettings settings, const std::stop_token& stop);

ProgramRun runCaptured(const ProgramCommand& command, const CaptureOptions& options, const std::stop_token& stop = {});

/// Runs it with the table's sizes. With `newLaunches`, the launches that have no row are captured there, to be tuned,
/// and the table need not exist yet.
ProgramRun runApplied(const ProgramCommand& command, const std::string& tablePath,
                      const CaptureOptions* newLaunches = nullptr, const std::stop_token& stop = {});

enum class TimeVerdict { Unmeasured, NoGain, Faster, Slower };

/// One measure of a program without and with a table, from paired runs.
struct ComparedTime {
    std::vector<double> withoutMs;
    std::vector<double> withMs;
    double withoutMeanMs = 0;
    double withMeanMs = 0;
    std::array<double, 2> withoutInterval{}; ///< 95%, as all here
    std::array<double, 2> withInterval{};
    double speedup = 1;
    std::array<double, 2> speedupInterval{1, 1};
    TimeVerdict verdict = TimeVerdict::Unmeasured;
};

struct Comparison {
    int status = 0; ///< of the run that failed and so ended the comparison
    std::string failure;
    std::string lastOutput; ///< the end of that run's output
    bool stopped = false;
    /// Whether standard output and the checked files were the same both ways. Nothing where that cannot be told.
    std::optional<bool> sameOutput;
    std::string outputDifference; ///< where and how they were not
    ComparedTime device;
    ComparedTime wall;
    Capture applied; ///< of the last run with the table
    std::vector<std::string> warnings;
};

/// Runs it `pairs` times without the table and as often with it, interleaved, after one uncounted run of each.
/// `progress` hears the runs done and their total. The program's output goes to `command.output`, or nowhere.
/// `checkFiles` are files that it writes, which are compared like its standard output.
Comparison compareProgram(const ProgramCommand& command, const std::string& tablePath, unsigned pairs,
                          const std::function<void(unsigned, unsigned)>& progress = {},
                          const std::stop_token& stop = {}, const std::vector<std::string>& checkFiles = {});

} // namespace ndtune
