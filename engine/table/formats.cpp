#include "engine/table/formats.h"

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/text.h"
#include "engine/table/acl/aclformat.h"
#include "engine/table/layout.h"
#include "engine/table/mnn/mnncache.h"
#include "engine/table/tnn.h"

#include <algorithm>

namespace ndtune {

namespace {

const TableFormat* formatWithSuffixOf(std::string_view path)
{
    for (const TableFormat* format : tableFormats()) {
        if (!format->suffix.empty() && lowerCase(path).ends_with(format->suffix))
            return format;
    }
    return nullptr;
}

const TableFormat* recognise(const TableSource& source, bool binary)
{
    for (const TableFormat* format : tableFormats()) {
        if (format->isBinary == binary && format->recognises(source))
            return format;
    }
    return nullptr;
}

void decode(TableSource& source)
{
    for (const char* mark : {"\xef\xbb\xbf", "\xff\xfe", "\xfe\xff"}) {
        if (source.content.starts_with(mark))
            source.byteOrderMark = mark;
    }
    source.content = decodeText(std::move(source.content), source.name);
    if (const auto zero = source.content.find('\0'); zero != std::string::npos) {
        const auto line = 1 + std::ranges::count(std::string_view(source.content).substr(0, zero), '\n');
        throw InputError(source.name, static_cast<std::size_t>(line),
                         "holds a zero byte, so it is not text, or is UTF-16 without a byte order mark; "
                         "save it as UTF-8");
    }
}

} // namespace

const std::vector<const TableFormat*>& tableFormats()
{
    // Never destroyed, like the formats: the layer and the library use tables in a program's exit handlers.
    static const auto* formats = new std::vector<const TableFormat*>{
        &jsonFormat(),
        &mnnFormat(),
        &tnnFormat(),
        &aclFormat(AclHeader::None), // takes any text, so other text formats go above it
        &aclFormat(AclHeader::Lws),
        &aclFormat(AclHeader::LwsWbsm),
    };
    return *formats;
}

const TableFormat& formatNamed(std::string_view name)
{
    for (const TableFormat* format : tableFormats()) {
        if (format->name == name)
            return *format;
    }
    throw InputError(inQuotes(name) + " is not a table format");
}

const TableFormat& formatForName(std::string_view path)
{
    const TableFormat* format = formatWithSuffixOf(path);
    return format ? *format : jsonFormat();
}

const TableFormat& formatToSave(const std::vector<const Table*>& tables, std::string_view path)
{
    const TableFormat* format = formatWithSuffixOf(path);
    const auto own = std::ranges::find_if(
        tables, [&](const Table* table) { return !format || table->format().application == format->application; });
    format = own != tables.end() ? &(*own)->format() : &formatForName(path);
    const bool needsWbsm = std::ranges::any_of(tables, [](const Table* table) {
        return std::ranges::any_of(table->entries(), [](const auto& entry) { return entry->row.wbsm != 0; });
    });
    return needsWbsm ? format->widenedFor(Field::Wbsm) : *format;
}

const TableFormat& formatToSave(const Table& table, std::string_view path)
{
    return formatToSave(std::vector{&table}, path);
}

ParsedTable parseTable(std::string bytes, const std::string& name)
{
    TableSource source{name, std::move(bytes)};
    const TableFormat* format = recognise(source, true);
    if (!format) {
        decode(source);
        format = recognise(source, false);
    }
    return format->read(std::move(source));
}

std::string formatTable(const Table& table)
{
    std::string bytes;
    table.format().write(table, [&](std::string_view piece) { bytes += piece; });
    return bytes;
}

} // namespace ndtune
