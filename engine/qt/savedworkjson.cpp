#include "engine/qt/savedworkjson.h"

#include "engine/qt/qtext.h"

#include <QJsonArray>
#include <QStringList>
#include <QVariant>

#include <map>

namespace ndtune {

namespace {

QJsonObject textsToJson(const std::map<std::string, std::string>& texts)
{
    QJsonObject object;
    for (const auto& [name, text] : texts)
        object[toQt(name)] = toQt(text);
    return object;
}

std::map<std::string, std::string> textsFromJson(const QJsonObject& object)
{
    std::map<std::string, std::string> texts;
    for (auto each = object.begin(); each != object.end(); ++each)
        texts[each.key().toStdString()] = each->toString().toStdString();
    return texts;
}

QJsonObject configurationToSaved(const Configuration& configuration)
{
    std::map<std::string, std::string> parameters;
    for (const auto& [name, value] : configuration.parameters)
        parameters[name] = toString(value);
    const auto& lws = configuration.lws;
    return {{"lws", QJsonArray{qint64(lws[0]), qint64(lws[1]), qint64(lws[2])}},
            {"wbsm", configuration.wbsm},
            {"parameters", textsToJson(parameters)}};
}

Configuration configurationFromSaved(const QJsonValue& json)
{
    Configuration configuration{.wbsm = json["wbsm"].toInt()};
    for (int axis = 0; axis < 3; ++axis)
        configuration.lws[static_cast<std::size_t>(axis)] = static_cast<std::uint64_t>(json["lws"][axis].toInteger());
    for (const auto& [name, text] : textsFromJson(json["parameters"].toObject()))
        configuration.parameters[name] = parseValue(text);
    return configuration;
}

const QStringList outputNames{"same", "differs", "unknown", "accepted"};

QJsonValue comparisonToSaved(const std::optional<VersionComparison>& comparison)
{
    if (!comparison || comparison->output == VersionComparison::Output::Pending)
        return {};
    return QJsonObject{{"version", comparison->version},
                       {"output", outputNames[static_cast<int>(comparison->output)]},
                       {"detail", comparison->outputDetail},
                       {"earlier_ms", comparison->earlierMs},
                       {"later_ms", comparison->laterMs},
                       {"speedup", comparison->speedup},
                       {"interval", QJsonArray{comparison->speedupInterval[0], comparison->speedupInterval[1]}}};
}

std::optional<VersionComparison> comparisonFromSaved(const QJsonValue& json)
{
    const qsizetype output = outputNames.indexOf(json["output"].toString());
    if (output < 0)
        return std::nullopt;
    return VersionComparison{json["version"].toInt(),
                             static_cast<VersionComparison::Output>(output),
                             json["detail"].toString(),
                             json["earlier_ms"].toDouble(),
                             json["later_ms"].toDouble(),
                             json["speedup"].toDouble(),
                             {json["interval"][0].toDouble(), json["interval"][1].toDouble()}};
}

QJsonObject outputToSaved(const OutputRecord& record)
{
    return {{"buffer", toQt(record.buffer)},
            {"type", toQt(record.type)},
            {"values", qint64(record.values)},
            {"changed", qint64(record.changed)},
            {"not_finite", qint64(record.notFinite)},
            {"least", record.least},
            {"most", record.most},
            {"mean", record.mean},
            {"hash", toQt(record.hash)}};
}

OutputRecord outputFromSaved(const QJsonValue& json)
{
    const auto count = [&](const char* name) { return static_cast<std::uint64_t>(json[name].toInteger()); };
    return {json["buffer"].toString().toStdString(),
            json["type"].toString().toStdString(),
            count("values"),
            count("changed"),
            count("not_finite"),
            json["least"].toDouble(),
            json["most"].toDouble(),
            json["mean"].toDouble(),
            json["hash"].toString().toStdString()};
}

QJsonObject sweepToSaved(const SweepTimes& sweep)
{
    QJsonArray candidates;
    for (std::size_t candidate = 0; candidate < sweep.candidates.size(); ++candidate) {
        QJsonArray times;
        for (const std::vector<double>& atSize : sweep.ms)
            times << atSize[candidate];
        QJsonObject saved = configurationToSaved(sweep.candidates[candidate]);
        saved["ms"] = times;
        candidates << saved;
    }
    return {{"stage", sweep.stage},
            {"fingerprint", toQt(sweep.fingerprint)},
            {"device", sweep.device},
            {"lists", textsToJson(sweep.lists)},
            {"sizes", QJsonArray::fromStringList(sweep.sizes)},
            {"candidates", candidates}};
}

SweepTimes sweepFromSaved(const QJsonValue& json)
{
    SweepTimes sweep{.stage = json["stage"].toString(),
                     .fingerprint = json["fingerprint"].toString().toStdString(),
                     .device = json["device"].toString(),
                     .lists = textsFromJson(json["lists"].toObject()),
                     .sizes = json["sizes"].toVariant().toStringList()};
    sweep.ms.resize(static_cast<std::size_t>(sweep.sizes.size()));
    for (const QJsonValue candidate : json["candidates"].toArray()) {
        sweep.candidates.push_back(configurationFromSaved(candidate));
        for (qsizetype size = 0; size < sweep.sizes.size(); ++size)
            sweep.ms[static_cast<std::size_t>(size)].push_back(candidate["ms"][size].toDouble());
    }
    return sweep;
}

QJsonObject savedRunToJson(const SavedWork::Run& run)
{
    QJsonArray pinned;
    for (const Configuration& configuration : run.pinned)
        pinned << configurationToSaved(configuration);
    QJsonArray output;
    for (const OutputRecord& record : run.output)
        output << outputToSaved(record);
    return {{"journal", run.journal},
            {"copy", run.copy},
            {"output", output},
            {"key", toQt(run.key)},
            {"label", run.label},
            {"machine", run.machine ? QJsonValue(*run.machine) : QJsonValue()},
            {"fingerprint", toQt(run.fingerprint)},
            {"selected", run.selected ? QJsonValue(configurationToSaved(*run.selected)) : QJsonValue()},
            {"pinned", pinned},
            {"comparison", comparisonToSaved(run.comparison)},
            {"shown", run.isShown}};
}

SavedWork::Run savedRunFromJson(const QJsonValue& json)
{
    SavedWork::Run run{.journal = json["journal"].toString(),
                       .key = json["key"].toString().toStdString(),
                       .label = json["label"].toString(),
                       .fingerprint = json["fingerprint"].toString().toStdString(),
                       .isShown = json["shown"].toBool(),
                       .comparison = comparisonFromSaved(json["comparison"]),
                       .copy = json["copy"].toString()};
    if (json["machine"].isString())
        run.machine = json["machine"].toString();
    if (json["selected"].isObject())
        run.selected = configurationFromSaved(json["selected"]);
    for (const QJsonValue pinned : json["pinned"].toArray())
        run.pinned.push_back(configurationFromSaved(pinned));
    for (const QJsonValue record : json["output"].toArray())
        run.output.push_back(outputFromSaved(record));
    return run;
}

} // namespace

QJsonObject savedTargetToJson(const SavedWork::Target& target)
{
    QJsonArray runs;
    for (const SavedWork::Run& run : target.runs)
        runs << savedRunToJson(run);
    QJsonArray sweeps;
    for (const SweepTimes& sweep : target.sweeps)
        sweeps << sweepToSaved(sweep);
    return {{"source", target.source},
            {"settings", textsToJson(target.request.settings)},
            {"inputs", textsToJson(target.request.inputs)},
            {"file_of_runs", target.isFileOfRuns},
            {"capture", target.capture},
            {"share", target.share ? QJsonValue(*target.share) : QJsonValue()},
            {"shown_stage", target.shownStage ? QJsonValue(*target.shownStage) : QJsonValue()},
            {"runs", runs},
            {"sweeps", sweeps}};
}

SavedWork::Target savedTargetFromJson(const QJsonValue& json)
{
    SavedWork::Target target{.source = json["source"].toString(),
                             .request = {json["source"].toString().toStdString(),
                                         textsFromJson(json["settings"].toObject()),
                                         textsFromJson(json["inputs"].toObject())},
                             .isFileOfRuns = json["file_of_runs"].toBool(),
                             .capture = json["capture"].toString()};
    if (json["share"].isDouble())
        target.share = json["share"].toDouble();
    if (json["shown_stage"].isString())
        target.shownStage = json["shown_stage"].toString();
    for (const QJsonValue run : json["runs"].toArray())
        target.runs.push_back(savedRunFromJson(run));
    for (const QJsonValue sweep : json["sweeps"].toArray())
        target.sweeps.push_back(sweepFromSaved(sweep));
    return target;
}

} // namespace ndtune
