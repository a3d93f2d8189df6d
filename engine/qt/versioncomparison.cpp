#include "engine/qt/versioncomparison.h"

#include "engine/measure/pairedtest.h"
#include "engine/problem/problem.h"
#include "engine/problem/tolerance.h"
#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

namespace ndtune {

namespace {

constexpr int versionRounds = 12;
/// A version's first launch in its turn is checked, and follows the other's. Only the later ones count.
constexpr unsigned launchesInTurn = 3;

/// Empty where the buffer is the same.
QString bufferDifference(const BufferData& earlier, const BufferData& later, const Problem& problem)
{
    const QString name = toQt(later.name);
    const auto type = parseElementType(later.type);
    if (!type || later.type != earlier.type || later.bytes.size() != earlier.bytes.size())
        return name + " has another type or size";
    const MemorySpec& memory = problem.memory[problem.findMemory(later.name).value()];
    const std::size_t element = type->bytes();
    if (memory.freeOrder)
        return sameRecords(earlier.bytes, later.bytes, element * later.record) ? "" : name + " holds other records";
    const std::string mask =
        differenceMask(type->scalar, earlier.bytes, later.bytes, toleranceOf(memory, type->scalar));
    const std::size_t first = mask.find('\1');
    if (first == std::string::npos)
        return {};
    return QString("%1 of %2 values of %3 differ, the first at [%4]")
        .arg(countText(static_cast<std::uint64_t>(std::ranges::count(mask, '\1'))), countText(mask.size()), name)
        .arg(first);
}

void compareOutputs(const std::vector<BufferInspection>& earlier, const std::vector<BufferInspection>& later,
                    const Problem& problem, VersionComparison& comparison)
{
    using enum VersionComparison::Output;
    const auto contentOf = [](const BufferInspection& buffer) {
        BufferData content = buffer.actual.bytes.empty() ? buffer.before : buffer.actual;
        content.name = buffer.before.name;
        return content;
    };
    QStringList differences;
    int compared = 0;
    for (const BufferInspection& old : earlier) {
        const auto now =
            std::ranges::find(later, old.before.name, [](const BufferInspection& each) { return each.before.name; });
        if (old.actual.bytes.empty() || old.actual.bytes == old.before.bytes) {
            if (now != later.end() && now->before.bytes != old.before.bytes) {
                comparison.outputDetail = "the input " + toQt(old.before.name) + " has changed too";
                return;
            }
            continue;
        }
        ++compared;
        differences << (now == later.end() ? toQt(old.before.name) + " is no longer written"
                                           : bufferDifference(contentOf(old), contentOf(*now), problem));
    }
    differences.removeAll(QString());
    comparison.output = compared == 0 ? Unknown : differences.isEmpty() ? Same : Differs;
    comparison.outputDetail = compared == 0 ? "that version wrote nothing" : differences.join("; ");
}

/// 0 where it fails.
double timeOneTurn(Session& session, const KernelVersion& version, double timeoutSeconds, const std::stop_token& stop)
{
    std::vector<double> times;
    for (const Measurement& each : session.measure(version.info, {version.best}, launchesInTurn, timeoutSeconds, stop))
        times.push_back(each.outcome.status == Status::Ok ? each.outcome.ms : 0);
    return times.size() < launchesInTurn ? 0 : mean(std::span(times).subspan(1));
}

} // namespace

VersionComparison compareVersions(DeviceContext& context, const KernelVersion& earlier, const KernelVersion& later,
                                  double timeoutSeconds)
{
    // A runner holds one problem, so the earlier version gets its own, and neither is built more than once.
    Session other(context.choice, context.observer);
    VersionComparison comparison;
    compareOutputs(other.inspect(earlier.info, earlier.best, timeoutSeconds, context.stop),
                   context.session.inspect(later.info, later.best, timeoutSeconds, context.stop),
                   *later.info.target.problem, comparison);

    std::array<std::vector<double>, 2> times;
    std::array<std::vector<double>, 2> logTimes;
    std::vector<double> differences;
    for (int round = 0; round < versionRounds; ++round) {
        // Each goes first in every other round, so that a drift favours neither.
        for (const int turn : {round % 2, 1 - round % 2}) {
            const double ms = timeOneTurn(turn == 0 ? other : context.session, turn == 0 ? earlier : later,
                                          timeoutSeconds, context.stop);
            if (ms <= 0)
                return comparison;
            times[static_cast<std::size_t>(turn)].push_back(ms);
            logTimes[static_cast<std::size_t>(turn)].push_back(std::log(ms));
        }
        differences.push_back(logTimes[0].back() - logTimes[1].back());
    }
    const Gain gain = estimateGain(differences, pooledNoise(logTimes));
    comparison.earlierMs = median(times[0]);
    comparison.laterMs = median(times[1]);
    comparison.speedup = std::exp(gain.value);
    comparison.speedupInterval = {std::exp(gain.low), std::exp(gain.high)};
    return comparison;
}

} // namespace ndtune
