#include "engine/qt/axiseffects.h"

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"

#include <QRegularExpression>
#include <QRegularExpressionMatch>

#include <algorithm>
#include <optional>

namespace ndtune {

std::vector<AxisEffect> axisEffects(const RunIndex& index)
{
    std::vector<AxisEffect> effects;
    for (std::size_t place = 0; place < index.axes().size(); ++place) {
        const Axis& axis = index.axes()[place];
        if (!varies(axis))
            continue;
        AxisEffect effect{.axis = axis.name};
        for (const Value& value : axis.values)
            effect.steps.push_back({value});
        for (std::size_t trial = 0; trial < index.size(); ++trial) {
            const int at = index.coordinate(trial, place);
            if (at == RunIndex::absent || !index.works(trial))
                continue;
            AxisEffect::Step& step = effect.steps[static_cast<std::size_t>(at)];
            const double slowdown = index.workingMs(trial) / index.fastestMs();
            step.slowdown = step.trials++ == 0 ? slowdown : std::min(step.slowdown, slowdown);
        }
        if (axis.localDimension() && toNumber(axis.values.front()) == 0.0)
            effect.steps.erase(effect.steps.begin());
        for (const AxisEffect::Step& step : effect.steps)
            effect.largest = std::max(effect.largest, step.slowdown);
        effects.push_back(std::move(effect));
    }
    std::ranges::stable_sort(effects, std::greater(), &AxisEffect::largest);
    return effects;
}

QString effectsCaveat(const RunIndex& index)
{
    const std::size_t all = index.info().space->size();
    if (index.plainTrials() >= all)
        return {};
    return "This is rough: " + countText(index.plainTrials()) + " of " + countText(all) +
           " candidates were tried, so a value may look slow only because of those it was tried with.";
}

TrialFilter::TrialFilter(const QString& text, const RunIndex& index)
{
    static const QRegularExpression term("^([^=<>!]+)(!=|<=|>=|=|<|>)([^=<>!].*)$");
    for (const QString& word : text.split(' ', Qt::SkipEmptyParts)) {
        const QRegularExpressionMatch match = term.match(word);
        if (!match.hasMatch())
            throw InputError(inQuotes(word.toStdString()) + " is no term: write it as TILE=2 or x>=8");
        const auto axis = std::ranges::find_if(index.axes(), [&](const Axis& each) {
            const auto dimension = each.localDimension();
            return match.captured(1).compare(toQt(each.name), Qt::CaseInsensitive) == 0 ||
                   (dimension && match.captured(1) == QChar("xyz"[*dimension]));
        });
        if (axis == index.axes().end())
            throw InputError("this run has no axis " + inQuotes(match.captured(1).toStdString()));
        const QString relation = match.captured(2);
        const bool unequal = relation == "!=";
        m_terms.push_back({axis->name, parseValue(match.captured(3).toStdString()), unequal || relation.contains('<'),
                           !unequal && relation.contains('='), unequal || relation.contains('>')});
    }
}

bool TrialFilter::admits(const Configuration& configuration) const
{
    return std::ranges::all_of(m_terms, [&](const Term& term) {
        const std::optional<Value> value = valueOn(configuration, term.axis);
        const auto ours = toNumber(value.value_or(std::string()));
        const auto theirs = toNumber(term.value);
        if (!ours || !theirs)
            return value == term.value ? term.equal : term.less && term.greater;
        return *ours < *theirs ? term.less : *ours > *theirs ? term.greater : term.equal;
    });
}

} // namespace ndtune
