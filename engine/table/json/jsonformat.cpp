#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/table/encoding.h"
#include "engine/table/formats.h"
#include "engine/table/json/jsontext.h"

#include <cmath>

namespace ndtune {

namespace {

class JsonFormat : public TableFormat {
public:
    using TableFormat::TableFormat;

    bool recognises(const TableSource& source) const override
    {
        const auto content = trimmed(source.content);
        return content.starts_with('{') || (content.empty() && lowerCase(source.name).ends_with(suffix));
    }

    ParsedTable read(TableSource source) const override
    {
        return trimmed(source.content).empty() ? ParsedTable() : parseJsonTable(std::move(source.content), source.name);
    }

    std::string write(const Table& table, const PieceSink& sink) const override
    {
        writeJsonTable(table, sink);
        return readers;
    }

protected:
    void fit(Row& row, const Row*) const override
    {
        const auto checkText = [](const std::string& text) {
            if (!isUtf8(text))
                throw InputError(inQuotes(text) + " is not UTF-8, which a JSON table needs");
        };
        for (const auto* text : {&row.key, &row.device, &row.driver, &row.sourceHash, &row.argumentsHash, &row.program})
            checkText(*text);
        for (const auto& [parameter, value] : row.parameters) {
            checkText(parameter);
            if (const auto* word = std::get_if<std::string>(&value))
                checkText(*word);
            else if (!std::isfinite(*toNumber(value)))
                throw InputError("the parameter " + inQuotes(parameter) + " is not a finite number");
        }
        for (const double ms : {row.timeMs, row.baselineMs}) {
            if (!std::isfinite(ms) || ms < 0)
                throw InputError(formatText("{} ms is not a possible time", ms));
        }
    }
};

} // namespace

const TableFormat& jsonFormat()
{
    using enum Field;
    static const TableFormat* format = new JsonFormat(
        {.name = "json",
         .title = "NDTune JSON",
         .application = "NDTune",
         .suffix = ".json",
         .readers = "NDTune reads it; ACL needs a converted copy",
         .fields = {Parameters, Wbsm, Device, GlobalSize, Measurement, Verification, Permissions, Rule, Rewrite}});
    return *format;
}

} // namespace ndtune
