#include "engine/search/result.h"

#include "engine/base/enumnames.h"

#include <utility>

namespace ndtune {

namespace {

constexpr std::array<std::string_view, 5> verdictNames{"faster", "no_gain", "from_table", "failed", "inconclusive"};
constexpr std::array<std::string_view, 5> reasonNames{"no_work", "not_finite", "sizes_disagree", "nothing_compared",
                                                      "too_noisy"};
constexpr std::array<std::string_view, 4> referenceNames{"file", "formula", "captured", "baseline"};

} // namespace

std::string toString(Verdict verdict)
{
    return std::string(verdictNames.at(static_cast<std::size_t>(verdict)));
}

std::optional<Verdict> parseVerdict(std::string_view text)
{
    return valueNamed<Verdict>(verdictNames, text);
}

std::string toString(Reason reason)
{
    return std::string(reasonNames.at(static_cast<std::size_t>(reason)));
}

std::optional<Reason> parseReason(std::string_view text)
{
    return valueNamed<Reason>(reasonNames, text);
}

std::string toString(Reference reference)
{
    return std::string(referenceNames.at(static_cast<std::size_t>(reference)));
}

std::optional<Reference> parseReference(std::string_view text)
{
    return valueNamed<Reference>(referenceNames, text);
}

void Result::makeInconclusive(Inconclusive why)
{
    if (verdict == Verdict::Faster)
        speedupInterval = {1, 1};
    verdict = Verdict::Inconclusive;
    reason = why.reason;
    advice = std::move(why.advice);
    best = baseline;
    bestMs = baselineMs;
    bestWorstMs = baselineWorstMs;
    speedup = 1;
    fixedSize = false;
    ties.clear();
}

} // namespace ndtune
