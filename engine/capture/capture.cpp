#include "engine/capture/capture.h"

#include "engine/capture/folder.h"
#include "engine/capture/launchlog.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <set>

namespace ndtune {

namespace {

namespace fs = std::filesystem;

/// Links are passed over: they could lead out of the capture.
std::vector<std::string> plainFiles(const fs::path& folder, const char* ending)
{
    std::vector<std::string> names;
    std::error_code error;
    for (const auto& entry : fs::directory_iterator(folder, error)) {
        if (entry.path().extension() == ending && isPlainFile(entry.path()))
            names.push_back(entry.path().filename());
    }
    std::ranges::sort(names);
    return names;
}

void addUp(CapturedLaunch& total, const CapturedLaunch& more)
{
    total.count += more.count;
    total.changedCount += more.changedCount;
    total.deviceMs += more.deviceMs;
    total.firstLaunchExtraMs += more.firstLaunchExtraMs;
    total.fromBinary = total.fromBinary || more.fromBinary;
    total.arguments.merge(more.arguments);
    total.durations.insert(total.durations.end(), more.durations.begin(), more.durations.end());
    total.samples.insert(total.samples.end(), more.samples.begin(), more.samples.end());
    if (total.whyNotReplayed.empty())
        total.whyNotReplayed = more.whyNotReplayed;
    if (more.use > total.use) {
        total.use = more.use;
        total.rowLws = more.rowLws;
        total.ruleKey = more.ruleKey;
        total.whyRefused = more.whyRefused;
    }
}

void findProblem(CapturedLaunch& launch, const std::string& folder)
{
    std::erase_if(launch.samples, [](const LaunchSample& sample) { return !isPlainFile(sample.problemPath); });
    if (const std::string path = fs::path(folder) / (launch.configId + ".toml");
        isPlainFile(path) || !launch.samples.empty()) {
        launch.problemPath = launch.samples.empty() ? path : launch.samples.front().problemPath;
        launch.whyNotReplayed.clear();
    } else if (launch.whyNotReplayed.empty()) {
        launch.whyNotReplayed = "the program ended before the launch did, or the problem file was removed";
    }
}

} // namespace

std::string toString(RowUse use)
{
    return std::array{"none", "applied", "missed", "refused"}[static_cast<std::size_t>(use)];
}

double Capture::deviceMs() const
{
    double total = 0;
    for (const CapturedLaunch& launch : launches)
        total += launch.deviceMs;
    return total;
}

std::vector<std::string> Capture::problemPaths() const
{
    std::vector<std::string> paths;
    std::set<std::string> seen{""};
    const auto add = [&](const std::string& path) {
        if (seen.insert(path).second)
            paths.push_back(path);
    };
    for (const CapturedLaunch& launch : launches)
        add(launch.problemPath);
    for (const std::string& name : plainFiles(folder, ".toml"))
        add(fs::path(folder) / name);
    return paths;
}

std::optional<std::string> Capture::whyEmpty() const
{
    if (!launches.empty())
        return std::nullopt;
    if (incomplete)
        return "the capture could not be written: the disk is full, or a limit on the size of files (ulimit -f) is too "
               "low.";
    if (processes == 0)
        return "the layer was not loaded: the program never called OpenCL, or it cleared its environment, or its "
               "OpenCL loader has no layers (ocl-icd has them from 2.3.0) or no driver. OpenCV needs "
               "OPENCV_OPENCL_DEVICE to use a CPU.";
    return "no kernel was launched: the program reached OpenCL, but ran nothing on it. Check that it found a device; "
           "OpenCV needs OPENCV_OPENCL_DEVICE to use a CPU.";
}

std::vector<std::string> captureLogs(const std::string& folder)
{
    const fs::path logs = fs::path(folder) / captureLogFolder;
    std::error_code error;
    return fs::is_symlink(logs, error) ? std::vector<std::string>() : plainFiles(logs, ".jsonl");
}

Capture readCapture(const std::string& folder, const std::vector<std::string>& skippedLogs)
{
    checkCaptureFolder(folder);
    Capture capture{.folder = folder};
    const std::set<std::string> skipped(skippedLogs.begin(), skippedLogs.end());
    std::map<std::array<std::string, 3>, std::size_t> places;
    std::set<std::string> warnings;
    for (const std::string& name : captureLogs(folder)) {
        if (skipped.contains(name))
            continue;
        Capture log = readLaunchLog(fs::path(folder) / captureLogFolder / name);
        ++capture.processes;
        capture.incomplete = capture.incomplete || log.incomplete;
        warnings.insert(log.warnings.begin(), log.warnings.end());
        for (CapturedLaunch& launch : log.launches) {
            // Similar sizes can fall under different rows.
            const std::string row = launch.coversSimilarSizes ? launch.ruleKey : "";
            const auto [place, isNew] = places.try_emplace({launch.key, launch.device, row}, capture.launches.size());
            launch.order = place->second;
            if (isNew)
                capture.launches.push_back(std::move(launch));
            else
                addUp(capture.launches[place->second], launch);
        }
    }
    capture.warnings.assign(warnings.begin(), warnings.end());

    double totalMs = 0;
    for (const CapturedLaunch& launch : capture.launches)
        totalMs += launch.steadyMs();
    for (CapturedLaunch& launch : capture.launches) {
        launch.share = totalMs > 0 ? launch.steadyMs() / totalMs : 0;
        findProblem(launch, folder);
    }
    std::ranges::stable_sort(capture.launches, [](const CapturedLaunch& a, const CapturedLaunch& b) {
        return std::pair(a.steadyMs(), a.count) > std::pair(b.steadyMs(), b.count);
    });
    return capture;
}

} // namespace ndtune
