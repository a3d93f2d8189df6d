#include "engine/session/configlist.h"

#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/exchange/valuelist.h"
#include "engine/session/loading.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace ndtune {

namespace {

Values parametersOf(const ValueList::Row& row, const Problem& problem)
{
    Values values;
    for (const Parameter& parameter : problem.parameters) {
        const auto cell = row.values.find(parameter.name);
        values[parameter.name] = cell == row.values.end() ? parameter.values.front() : parameter.read(cell->second);
    }
    return values;
}

std::optional<std::string> whyLeftOut(const Values& values, const Problem& problem, const DeviceInfo& device)
{
    for (const Parameter& parameter : problem.parameters) {
        if (parameter.values.size() == 1 && values.at(parameter.name) != parameter.values.front())
            return formatText("the settings hold {} at {}", parameter.name, toString(parameter.values.front()));
    }
    const Expression* broken = brokenConstraint(problem, problem.variables(device, values));
    return broken == nullptr ? std::nullopt : std::optional("it breaks " + broken->text());
}

/// Zero for groups of 8 by 8.
double awkwardness(const Size3& lws)
{
    const auto log = [](std::uint64_t size) {
        return std::log2(static_cast<double>(std::max<std::uint64_t>(size, 1)));
    };
    return 2 * std::abs(log(volume(lws)) - 6) + std::abs(log(lws[0]) - log(lws[1])) / 2 + log(lws[2]);
}

} // namespace

std::vector<Values> readConfigList(const std::string& path, const Problem& problem, const DeviceInfo& device,
                                   RunObserver& observer)
{
    std::vector<std::string> names;
    std::vector<std::string> columns;
    for (const Parameter& parameter : problem.parameters) {
        names.push_back(parameter.name);
        if (parameter.values.size() > 1 || parameter.pinned)
            columns.push_back(parameter.name);
    }
    if (columns.empty())
        throw InputError(problem.path, 0, "has no parameters for " + path + " to list");

    const ValueList list = readValueList(path, columns, names);
    for (const std::string& note : list.notes)
        observer.noted(Severity::Warning, note);
    std::vector<Values> listed;
    std::set<Values> seen;
    for (const ValueList::Row& row : list.rows) {
        Values values;
        try {
            values = parametersOf(row, problem);
        } catch (const InputError& error) {
            throw InputError(path, row.line, error.cause());
        }
        auto reason = whyLeftOut(values, problem, device);
        if (!reason && !seen.insert(values).second)
            reason = "it repeats an earlier row";
        if (reason)
            observer.noted(Severity::Warning,
                           formatText("{}:{}: left out of {}: {}", path, row.line, problem.configId, *reason));
        else
            listed.push_back(std::move(values));
    }
    if (listed.empty())
        throw InputError(path, 0, "has no row that is legal for " + problem.configId);
    return listed;
}

ParameterSpace listedSpace(const Problem& problem, const std::vector<Values>& listed)
{
    std::vector<std::string> order;
    for (const Parameter& parameter : problem.parameters)
        order.push_back(parameter.name);
    std::vector<Configuration> configurations;
    for (const Values& values : listed)
        configurations.push_back({.parameters = values});

    const Space space = Space::of(configurations, order);
    ParameterSpace parameters{.axes = space.axes(), .size = space.size()};
    for (std::size_t point = 0; point < space.size(); ++point)
        std::ranges::copy(space.indices(point), std::back_inserter(parameters.indices));
    return parameters;
}

std::vector<Configuration> startingPoints(const Space& space, const std::vector<Values>& listed)
{
    // The parameters are a joint space's last axes, and the points of one row lie together.
    const auto rowOf = [&](std::size_t point) {
        const auto indices = space.indices(point);
        return std::vector(indices.end() - std::ssize(listed.front()), indices.end());
    };
    const auto sizeOf = [&](std::size_t point) {
        Size3 lws{};
        for (std::size_t axis = 0; axis < 3 && space.axes().front().kind() == AxisKind::LocalSize; ++axis)
            lws.at(axis) = static_cast<std::uint64_t>(
                std::get<std::int64_t>(space.axes()[axis].values[space.indices(point)[axis]]));
        return lws;
    };
    std::vector<Configuration> starts;
    for (std::size_t point = 0; point < space.size();) {
        std::size_t best = point;
        for (; point < space.size() && std::ranges::equal(rowOf(point), rowOf(best)); ++point) {
            if (awkwardness(sizeOf(point)) < awkwardness(sizeOf(best)))
                best = point;
        }
        starts.push_back(space.configuration(best));
    }
    return starts;
}

void reportUntried(const Run& run, const std::vector<Values>& listed, RunObserver& observer)
{
    std::set<Values> untried(listed.begin(), listed.end());
    for (const Trial& trial : run.trials()) {
        Values own = trial.configuration.parameters;
        std::erase_if(own, [&](const auto& entry) { return listed.empty() || !listed.front().contains(entry.first); });
        untried.erase(own);
    }
    if (!untried.empty()) {
        observer.noted(Severity::Warning,
                       formatText("{}: {} of the {} listed configurations were not tried, such as {}", run.info.key,
                                  untried.size(), listed.size(), toString(*untried.begin())));
    }
}

std::vector<TargetRequest> applySetList(const TargetRequest& request, const std::string& path,
                                        std::vector<std::string>& notes)
{
    std::vector<std::string> names;
    std::vector<std::string> columns;
    for (const TargetSummary::Setting& setting : describeTarget(request).settings) {
        names.push_back(setting.name);
        if (setting.kind == TargetSummary::Setting::Kind::Size)
            columns.push_back(setting.name);
    }
    const ValueList list = readValueList(path, columns, names);
    for (const std::string& note : list.notes) {
        if (std::ranges::count(notes, note) == 0)
            notes.push_back(note);
    }
    std::vector<TargetRequest> requests;
    for (const ValueList::Row& row : list.rows) {
        TargetRequest& each = requests.emplace_back(request);
        for (const auto& [name, value] : row.values) {
            if (!each.settings.emplace(name, value).second)
                throw InputError(path, row.line, formatText("{} is given both here and by --set", name));
        }
        try {
            describeTarget(each);
        } catch (const InputError& error) {
            throw InputError(path, row.line, error.cause());
        }
    }
    return requests;
}

} // namespace ndtune
