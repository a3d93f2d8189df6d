#include "engine/program/newlaunches.h"

#include "engine/base/format.h"

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <map>

namespace ndtune {

bool isNewLaunch(const CapturedLaunch& launch)
{
    return launch.use == RowUse::Missed && !launch.problemPath.empty();
}

CampaignResult tuneNewLaunches(const Capture& capture, const std::string& tablePath, const TuneOptions& options,
                               RunObserver& observer, const std::stop_token& stop)
{
    std::map<std::string, std::vector<TargetRequest>> targetsOfDevice;
    for (const CapturedLaunch& launch : capture.launches) {
        if (isNewLaunch(launch))
            targetsOfDevice[launch.device].push_back({std::filesystem::absolute(launch.problemPath)});
        else if (launch.use == RowUse::Missed)
            observer.noted(Severity::Warning, formatText("{} is not tuned: {}", launch.key, launch.whyNotReplayed));
    }
    CampaignResult all;
    for (const auto& [device, targets] : targetsOfDevice) {
        if (stop.stop_requested())
            break;
        observer.noted(Severity::Note, formatText("Tuning {} new {} on {}", targets.size(),
                                                  targets.size() == 1 ? "launch" : "launches", device));
        CampaignResult result = runCampaign({targets, {{.device = device}}, options, tablePath}, observer, stop);
        std::ranges::move(result.runs, std::back_inserter(all.runs));
        all.error = all.error ? all.error : result.error;
    }
    return all;
}

} // namespace ndtune
