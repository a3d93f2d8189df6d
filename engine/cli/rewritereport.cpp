#include "engine/cli/rewritereport.h"

#include "engine/base/format.h"
#include "engine/base/rewrittenjson.h"
#include "engine/base/text.h"
#include "engine/cli/console.h"
#include "engine/rewrite/rewriteoutcome.h"

#include <nlohmann/json.hpp>

namespace ndtune {

namespace {

void printWinningRewrite(const RewriteOutcome& outcome)
{
    std::vector<std::string> gains;
    for (const auto& [kind, step, speedup] : outcome.contributions)
        gains.push_back(formatText("{} {:.2f}x", toString(kind), speedup));
    if (!gains.empty())
        printLine(formatText("  each rewrite over the winner without it: {}; the local size alone gains {:.2f}x",
                             join(gains, ", "), outcome.speedupOfSize));
    printLine(
        outcome.largestError
            ? formatText("  its output differs from the original's by at most {:.3g}, within the stated tolerance",
                         *outcome.largestError)
            : "  its output is the original's, byte for byte");
    if (!outcome.terms.empty())
        printLine("  it holds where " + join(outcome.terms, ", "));
    if (outcome.winner->mapping.dimensions != 0)
        printLine(formatText("  its global size is {}, and it takes the old one as further arguments",
                             toString(outcome.gws)));
}

} // namespace

void printRewrites(const Result& result)
{
    if (!result.rewrite)
        return;
    const RewriteOutcome& outcome = *result.rewrite;
    if (outcome.winner)
        printWinningRewrite(outcome);
    else if (!outcome.attempts.empty())
        printLine(formatText("  no rewrite gains anything measurable ({} tried)", outcome.attempts.size()));
    for (const auto& [kind, file, line, reason] : outcome.refusals)
        printLine(formatText("  {} is refused: {}:{}: {}", toString(kind), file, line, reason));
}

Json winningRewriteJson(const Result& result)
{
    if (!result.rewrite || !result.rewrite->winner)
        return nullptr;
    const RewriteOutcome& outcome = *result.rewrite;
    Json json = toJson(*outcome.winner);
    json.erase("source");
    json["gws"] = outcome.gws;
    json["holds_where"] = outcome.terms;
    json["largest_error"] = outcome.largestError ? Json(*outcome.largestError) : Json();
    json["speedup_of_size"] = outcome.speedupOfSize;
    json["contributions"] = Json::array();
    for (const auto& [kind, step, speedup] : outcome.contributions)
        json["contributions"].push_back({{"rewrite", toString(kind)}, {"with", step}, {"speedup", speedup}});
    json["patch"] = outcome.patch;
    return json;
}

Json triedRewritesJson(const Result& result)
{
    if (!result.rewrite)
        return nullptr;
    Json json{{"tried", Json::array()}, {"refused", Json::array()}};
    for (const auto& [recipe, lws, ms, failure] : result.rewrite->attempts)
        json["tried"].push_back(
            {{"with", recipe}, {"lws", lws}, {"time_ms", ms}, {"failure", failure.empty() ? Json() : Json(failure)}});
    for (const auto& [kind, file, line, reason] : result.rewrite->refusals)
        json["refused"].push_back({{"rewrite", toString(kind)}, {"file", file}, {"line", line}, {"reason", reason}});
    return json;
}

} // namespace ndtune
