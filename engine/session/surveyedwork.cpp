#include "engine/session/surveyedwork.h"

#include "engine/base/text.h"
#include "engine/session/suspects.h"

#include <algorithm>

namespace ndtune {

SurveyedWork::SurveyedWork(UnitAnalysis& unitAnalysis, const Configuration& launched, const LaunchSurvey& found,
                           bool captured, const Prober& prober)
    : analysis(unitAnalysis), baseline(launched), survey(found), isCaptured(captured), probe(prober),
      launches(analysis.unit().stageLaunches(baseline))
{
    const Problem& problem = *analysis.unit().problem;
    for (const BufferSurvey& each : survey.buffers) {
        const auto isFlag = [&](const UnitLaunch& launch) {
            return problem.stages[launch.stage].untilZero == each.memory;
        };
        if (each.memory >= problem.memory.size() || std::ranges::any_of(launches, isFlag))
            continue;
        UsedBuffer buffer{each, &problem.memory[each.memory]};
        buffer.hasReference = std::ranges::count(survey.withReference, each.memory) > 0;
        buffer.written = each.changed;
        if (const auto uses = analysis.usesOf(each.memory, baseline.parameters)) {
            buffer.isRead = std::ranges::any_of(*uses, &ArgumentFacts::read);
            buffer.isKnownOutput = each.mayBeWritten && std::ranges::any_of(*uses, &ArgumentFacts::written);
            buffer.mayBeWritten = buffer.isKnownOutput || each.changed > 0;
        }
        buffers.push_back(buffer);
    }
}

double SurveyedWork::total(std::uint64_t UsedBuffer::* count, const Test& test) const
{
    std::uint64_t sum = 0;
    for (const UsedBuffer& buffer : buffers)
        sum += !test || test(buffer) ? buffer.*count : 0;
    return static_cast<double>(sum);
}

std::string SurveyedWork::names(const Test& test) const
{
    std::vector<std::string> found;
    for (const UsedBuffer& buffer : buffers) {
        if (test(buffer))
            found.push_back(inQuotes(buffer.spec->name));
    }
    return join(found, ", ");
}

bool SurveyedWork::mayBeSparse() const
{
    const auto iterates = [&](const UnitLaunch& launch) {
        return analysis.unit().problem->stages[launch.stage].untilZero.has_value();
    };
    const auto isVouchedFor = [](const UsedBuffer& buffer) {
        return buffer.spec->sparse || buffer.spec->used || (buffer.changed > 0 && buffer.hasReference);
    };
    return isCaptured || std::ranges::any_of(launches, iterates) || std::ranges::any_of(buffers, isVouchedFor);
}

std::string SurveyedWork::suspects(Reason reason) const
{
    return suspectArguments(reason, analysis, baseline, survey);
}

} // namespace ndtune
