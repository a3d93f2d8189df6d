#include "engine/exchange/reservednames.h"

#include "engine/base/format.h"
#include "engine/base/text.h"

#include <algorithm>
#include <map>

namespace ndtune {

namespace {

using NewNames = std::map<std::string, std::string>;

Configuration renamed(Configuration configuration, const NewNames& names)
{
    for (const auto& [from, to] : names) {
        if (auto parameter = configuration.parameters.extract(from))
            configuration.parameters[to] = std::move(parameter.mapped());
    }
    return configuration;
}

std::shared_ptr<const Space> renamed(const Space& space, const NewNames& names)
{
    std::vector<Axis> axes = space.axes();
    for (Axis& axis : axes) {
        if (const auto found = names.find(axis.name); found != names.end())
            axis.name = found->second;
    }
    std::vector<Space::Index> indices;
    for (std::size_t point = 0; point < space.size(); ++point)
        std::ranges::copy(space.indices(point), std::back_inserter(indices));
    return std::make_shared<const Space>(std::move(axes), std::move(indices));
}

} // namespace

Run withoutReservedNames(const Run& run, const std::vector<std::string>& reserved, std::vector<std::string>& notes)
{
    const Values& parameters = (run.trials().empty() ? run.info.origin : run.trials().front().configuration).parameters;
    NewNames names;
    for (const auto& [name, value] : parameters) {
        if (std::ranges::count(reserved, lowerCase(name)) == 0)
            continue;
        std::string& free = names[name] = name + "_";
        while (parameters.contains(free))
            free += "_";
        notes.push_back(formatText("the format has a field {}, so that parameter is written as {}",
                                   inQuotes(lowerCase(name)), inQuotes(free)));
    }
    if (names.empty())
        return run;

    Run copy;
    copy.info = run.info;
    copy.info.space = renamed(*run.info.space, names);
    copy.info.origin = renamed(run.info.origin, names);
    copy.info.baseline = renamed(run.info.baseline, names);
    for (const Trial& trial : run.trials()) {
        const Configuration configuration = renamed(trial.configuration, names);
        for (const Sample& sample : trial.samples)
            copy.add({configuration, sample.phase, {.ms = sample.ms}});
        if (trial.status != Status::Ok)
            copy.add({configuration, Phase::Explore, {.status = trial.status, .detail = trial.detail}});
    }
    return copy;
}

} // namespace ndtune
