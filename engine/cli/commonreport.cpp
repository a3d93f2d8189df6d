#include "engine/cli/commonreport.h"

#include "engine/base/format.h"
#include "engine/cli/console.h"

#include <nlohmann/json.hpp>

namespace ndtune {

namespace {

Json configurationJson(const Configuration& configuration)
{
    return {{"lws", configuration.lws}, {"wbsm", configuration.wbsm}, {"parameters", toJson(configuration.parameters)}};
}

} // namespace

void printCommonSizes(const std::vector<CommonSize>& choices)
{
    for (const CommonSize& choice : choices) {
        const std::string title = "Best over all targets" + (choice.stage.empty() ? "" : ", stage " + choice.stage);
        if (!choice.best) {
            printLine(title + ": none, because nothing is legal and correct in all of them");
            continue;
        }
        printLine(formatText("{}: {}, at {:+.1f}% on average beside their own best", title, toString(*choice.best),
                             100 * (choice.meanSlowdown() - 1)));
        std::vector<std::vector<std::string>> rows{{"  target", "time", "cost", "own best", "its time", "baseline's"}};
        for (const CommonSize::Cost& cost : choice.costs)
            rows.push_back({"  " + cost.key, formatMilliseconds(cost.ms),
                            formatText("{:+.1f}%", 100 * (cost.slowdown() - 1)), toString(cost.ownBest),
                            formatMilliseconds(cost.ownBestMs), formatMilliseconds(cost.baselineMs)});
        printColumns(rows);
    }
}

Json commonSizesJson(const std::vector<CommonSize>& choices)
{
    Json json = Json::array();
    for (const CommonSize& choice : choices) {
        Json costs = Json::array();
        for (const CommonSize::Cost& cost : choice.costs)
            costs.push_back({{"key", cost.key},
                             {"ms", cost.ms},
                             {"slowdown", cost.slowdown()},
                             {"own_best", configurationJson(cost.ownBest)},
                             {"own_best_ms", cost.ownBestMs},
                             {"baseline_ms", cost.baselineMs}});
        json.push_back({{"stage", choice.stage},
                        {"best", choice.best ? configurationJson(*choice.best) : Json()},
                        {"slowdown", choice.meanSlowdown()},
                        {"costs", std::move(costs)}});
    }
    return json;
}

} // namespace ndtune
