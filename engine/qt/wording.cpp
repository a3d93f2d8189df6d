#include "engine/qt/wording.h"

#include "engine/base/error.h"
#include "engine/base/figuretext.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/qt/noslots.h"
#include "engine/qt/qtext.h"
#include "engine/search/strategies.h"
#include "engine/session/rewritestage.h"
#include "engine/session/tuningunit.h"

#include <QLocale>
#include <QStringList>
#include <QStringView>

#include <algorithm>
#include <cmath>
#include <string>

namespace ndtune {

QString timeText(double ms)
{
    return toQt(formatMilliseconds(ms)).replace("us", "µs");
}

QString ratioText(double ratio)
{
    return (ratio < 10 ? toQt(formatRatio(ratio)) : QString::number(ratio, 'f', ratio < 100 ? 1 : 0)) + "×";
}

QString intervalText(const std::array<double, 2>& ratios)
{
    return ratioText(ratios[0]) + " to " + ratioText(ratios[1]);
}

QString percentText(double part)
{
    return toQt(formatPercent(part));
}

QString modeText(Mode mode)
{
    return toQt(toString(mode)) + (isAclMode(mode) ? " (ACL's list)" : mode == Mode::Full ? " (every candidate)" : "");
}

QString rewriteTitle(RewriteKind kind)
{
    const char* const titles[] = {"Restrict pointers", "Compile in sizes", "Merge work-items",
                                  "Swap axes",         "Unroll loops",     "Build options"};
    return titles[static_cast<int>(kind)];
}

QString rewriteMeaning(RewriteKind kind)
{
    const char* const meanings[] = {"noalias: tell the compiler that the buffers do not overlap",
                                    "constants: turn arguments that never change into constants",
                                    "coarsen: let each work-item do the work of several",
                                    "reorder: change which axis neighbouring work-items run along",
                                    "unroll: ask the compiler to unroll loops",
                                    "options: try other options of the compiler"};
    return meanings[static_cast<int>(kind)];
}

QString durationText(double seconds)
{
    if (seconds < 90)
        return QString("%1 s").arg(std::max(1.0, std::round(seconds)));
    if (seconds < 5400)
        return QString("%1 min").arg(std::round(seconds / 60));
    return QString("%1 h").arg(seconds / 3600, 0, 'f', 1);
}

QString durationText(double leastSeconds, double mostSeconds)
{
    if (mostSeconds < 2 * std::max(1.0, leastSeconds))
        return "about " + durationText(mostSeconds);
    return durationText(leastSeconds) + " to " + durationText(mostSeconds);
}

QString releaseText(const AclRelease& release)
{
    return QString("%1.%2.%3").arg(release.major).arg(release.minor).arg(release.patch);
}

QString countText(std::uint64_t count)
{
    return QLocale(QLocale::English).toString(static_cast<qulonglong>(count));
}

QString countText(std::uint64_t count, const char* one, const char* many)
{
    return countText(count) + " " + (count == 1 ? one : many);
}

QString rateText(const Metric& metric, double ms)
{
    if (metric.unit.empty() || ms <= 0)
        return {};
    const double rate = metric.work / (ms / 1000);
    return QString::number(rate, rate < 100 ? 'g' : 'f', rate < 100 ? 3 : 0) + " " + toQt(metric.unit);
}

QString sentenceText(QString clause)
{
    // A word such as "block_size" or "a.out" is a name, and keeps its spelling.
    if (!clause.isEmpty() && std::ranges::all_of(clause.section(' ', 0, 0), [](QChar c) { return c.isLetter(); }))
        clause[0] = clause[0].toUpper();
    return clause.isEmpty() || clause.endsWith('.') ? clause : clause + '.';
}

QString statusText(Status status)
{
    switch (status) {
    case Status::Ok:
        return "ok";
    case Status::Wrong:
        return "wrong output";
    case Status::Overrun:
        return "wrote out of bounds";
    case Status::Hazard:
        return "has a hazard";
    case Status::Crashed:
        return "crashed";
    case Status::Timeout:
        return "timed out";
    case Status::BuildError:
        return "did not build";
    case Status::LaunchError:
        break;
    }
    return "did not launch";
}

QString configurationText(const Configuration& configuration)
{
    if (const std::string recipe = recipeOf(configuration); !recipe.empty())
        return configurationText(withRecipe(configuration, {})) + " with " + toQt(recipe);
    return configuration == Configuration{} ? "driver's choice" : toQt(toString(configuration));
}

Size3 launchedSize(const RunInfo& info, const Configuration& configuration)
{
    if (configuration.lws != driverChoice || !info.target.problem)
        return configuration.lws;
    try {
        const std::vector<StageLaunch> launches = tuningUnitOf(info).launchesOf(withRecipe(configuration, {}));
        return launches.empty() || launches.front().lws == driverChoice ? info.kernelInfo.requiredSize
                                                                        : launches.front().lws;
    } catch (const InputError&) {
        return driverChoice;
    }
}

QString configurationText(const RunInfo& info, const Configuration& configuration)
{
    return configurationText(configuration == Configuration{} ? Configuration{.lws = launchedSize(info, configuration)}
                                                              : configuration);
}

QString axisTitle(const std::string& name)
{
    if (const auto dimension = localDimension(name))
        return QString("local ") + "xyz"[*dimension];
    return axisKind(name) == AxisKind::BatchSizeModifier ? "batch size modifier" : toQt(name);
}

QString extentText(const Size3& size)
{
    return toQt(sizeText(size)).replace('x', "×");
}

QString csvCell(const QString& text)
{
    QString cell = text;
    if (!cell.isEmpty() && QString("=+-@\t\r").contains(cell[0]) && !parseReal(cell.toStdString()))
        cell.prepend('\'');
    if (std::ranges::any_of(cell, [](QChar c) { return QStringView(u",;\"\t\r\n").contains(c); }))
        return '"' + cell.replace("\"", "\"\"") + '"';
    return cell;
}

Configuration parseConfiguration(const QString& text, const Configuration& rest)
{
    Configuration configuration = rest;
    QStringList sizeWords;
    for (const QString& word : text.simplified().split(' ', Qt::SkipEmptyParts)) {
        if (!word.contains('=')) {
            sizeWords << word;
            continue;
        }
        const std::string name = word.section('=', 0, 0).toStdString();
        const Value value = parseValue(word.section('=', 1).toStdString());
        if (axisKind(name) == AxisKind::BatchSizeModifier && std::holds_alternative<std::int64_t>(value))
            configuration.wbsm = static_cast<int>(std::clamp<std::int64_t>(std::get<std::int64_t>(value), -128, 127));
        else if (rest.parameters.contains(name))
            configuration.parameters[name] = value;
        else
            throw InputError("this kernel has no parameter " + inQuotes(name));
    }
    // Spaces may stand beside a separator, or in place of one.
    QString size = sizeWords.join(',').replace("×", ",").replace('x', ',').replace(';', ',');
    size = size.remove('{').remove('}').split(',', Qt::SkipEmptyParts).join(',');
    if (size.startsWith("driver", Qt::CaseInsensitive))
        configuration.lws = driverChoice;
    else if (const auto lws = parseSize(size.toStdString()))
        configuration.lws = *lws;
    else if (!sizeWords.isEmpty())
        throw InputError(inQuotes(sizeWords.join(' ').toStdString()) + " is no local size: write it as 32,4 or 32x4x1");
    return configuration;
}

QString whyExcluded(const RunInfo& info, const Configuration& configuration)
{
    if (configuration == info.baseline || configuration == info.origin || info.space->find(configuration))
        return {};
    if (configuration.lws != driverChoice) {
        if (std::ranges::count(configuration.lws, 0U) > 0)
            return "the driver chooses all dimensions or none";
        // The rules know the global size only under the baseline's parameters.
        if (configuration.parameters == info.baseline.parameters) {
            if (const auto reason = whyIllegal(info.rules, configuration.lws))
                return toQt(*reason);
        }
    }
    if (isAclMode(info.mode))
        return "not in ACL's " + toQt(toString(info.mode)) + " list";
    return configuration.parameters.empty() ? "not a candidate of this search"
                                            : "ruled out by a constraint or a limit of the device";
}

} // namespace ndtune
