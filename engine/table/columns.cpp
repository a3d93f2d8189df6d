#include "engine/table/columns.h"

#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/rewrittenkernel.h"
#include "engine/base/shellwords.h"
#include "engine/base/text.h"
#include "engine/table/cells.h"
#include "engine/table/keyparts.h"
#include "engine/table/limits.h"
#include "engine/table/links.h"
#include "engine/table/sizerule.h"

namespace ndtune {

namespace {

constexpr ColumnInfo infos[columnCount] = {
    {"key", "Key", "<config id>_<target>_MP<compute units>", false, true},
    {"x", "X", "The local size. 0, 0, 0 leaves it to the driver.", true, true},
    {"y", "Y", "The local size. 0, 0, 0 leaves it to the driver.", true, true},
    {"z", "Z", "The local size. 0, 0, 0 leaves it to the driver.", true, true},
    {"wbsm", "WBSM", "Arm's work-group batch size modifier", true, true, Field::Wbsm},
    {"parameters", "Parameters", "Compile-time parameters, as TILE=2 UNROLL=4", false, true, Field::Parameters},
    {"kernel", "Kernel", "The words of the key", false, false},
    {"type", "Type", "The data type in the key", false, false},
    {"layout", "Layout", "The data layout in the key", false, false},
    {"dimensions", "Dimensions", "The numbers in the key", false, false},
    {"target", "Target", "ACL's name for the GPU. On a Mali, midgard rows belong to the same device.", false, true},
    {"units", "Units", "The compute units in the key", true, true},
    {"global", "Global size", "The global size that was launched", false, true, Field::GlobalSize},
    {"time", "Time (ms)", "The measured time of one launch", true, false, Field::Measurement},
    {"speedup", "Speed-up", "The baseline's time divided by this row's", true, false, Field::Verification},
    {"origin", "Origin", "Verified: measured with its output checked. Measured: timed only. Typed: neither.", false,
     false, Field::Verification},
    {"device", "Device", "The device's name. Empty serves every device that has the key.", false, true, Field::Device},
    {"driver", "Driver", "The driver that it was measured with", false, false, Field::Device},
    {"hash", "Source hash", "Of the source and build options that were measured", false, false, Field::Measurement},
    {"overrides", "Overrides", "Lets 'ndtune apply' replace a size that the program chose itself", false, true,
     Field::Permissions},
    {"program", "Program", "The application's source file that holds the kernel", false, false, Field::Measurement},
    {"rewrite", "Rewrite", "The rewritten kernel that the settings are for", false, false, Field::Rewrite},
    {"rule", "Rule", "How global sizes without a row are launched", false, false, Field::Rule},
    {"share", "Share (%)", "Of the linked program's device time", true, false},
    {"launches", "Launches", "The kernels and global sizes that take their size from this row", false, false},
};

std::size_t axisOf(Column column)
{
    return static_cast<std::size_t>(column) - static_cast<std::size_t>(Column::X);
}

std::int64_t numberFor(Column column, std::string_view text, std::int64_t least)
{
    const auto number = parseCellInteger(text);
    if (!number || *number < least || *number > maxTableNumber)
        throw InputError(formatText("{} takes a whole number from {} to {}, not {}", infoOf(column).title, least,
                                    maxTableNumber, inQuotes(text)));
    return *number;
}

std::string withEndingPart(const std::string& key, Column column, std::string_view text)
{
    KeyEnding ending = splitEnding(key);
    if (!ending.computeUnits)
        throw InputError("the key " + inQuotes(key) + " does not end in _<target>_MP<compute units>");
    if (column == Column::ComputeUnits)
        ending.computeUnits = static_cast<std::uint64_t>(numberFor(column, text, 1));
    else if (text.find('_') == std::string_view::npos && !parseInteger(text))
        ending.target = text;
    else
        throw InputError(inQuotes(text) + " is not a target such as g78");
    return std::string(ending.configId) + "_" + ending.device();
}

} // namespace

const ColumnInfo& infoOf(Column column)
{
    return infos[static_cast<int>(column)];
}

std::optional<Column> parseColumn(std::string_view text)
{
    const std::string lower = lowerCase(text);
    for (int index = 0; index < columnCount; ++index) {
        if (lower == infos[index].name || lower == lowerCase(infos[index].title))
            return static_cast<Column>(index);
    }
    return std::nullopt;
}

std::string columnNames()
{
    std::vector<std::string> names;
    for (const auto& info : infos)
        names.emplace_back(info.name);
    return join(names, ", ");
}

bool hasColumn(const TableFormat& format, Column column)
{
    if (column == Column::Share || column == Column::Launches)
        return format.isLinkable;
    const auto field = infoOf(column).field;
    return !field || format.holds(*field);
}

bool isEditable(const TableFormat& format, Column column)
{
    const ColumnInfo& info = infoOf(column);
    return info.editable && hasColumn(format, column) && !(info.field && format.fixedFields.has(*info.field));
}

std::string cellText(const Row& row, Column column, const TableLinks* links)
{
    switch (column) {
    case Column::Key:
        return row.key;
    case Column::X:
    case Column::Y:
    case Column::Z:
        return std::to_string(row.lws[axisOf(column)]);
    case Column::Wbsm:
        return std::to_string(row.wbsm);
    case Column::Parameters: {
        std::vector<std::string> words;
        for (const auto& [name, value] : row.parameters) {
            const bool word = std::holds_alternative<std::string>(value);
            words.push_back(name + "=" + (word ? joinShellWords({toString(value)}) : toString(value)));
        }
        return join(words, " ");
    }
    case Column::Kernel:
        return splitKey(row.key).kernel;
    case Column::DataType:
        return splitKey(row.key).dataType;
    case Column::Layout:
        return splitKey(row.key).layout;
    case Column::Dimensions:
        return splitKey(row.key).dimensions;
    case Column::Target:
        return std::string(splitEnding(row.key).target);
    case Column::ComputeUnits: {
        const auto units = splitEnding(row.key).computeUnits;
        return units ? std::to_string(*units) : "";
    }
    case Column::GlobalSize:
        return row.gws == Size3{} ? "" : formatText("{}x{}x{}", row.gws[0], row.gws[1], row.gws[2]);
    case Column::Time:
        return row.timeMs > 0 ? formatText("{:.4g}", row.timeMs) : "";
    case Column::Speedup:
        return row.timeMs > 0 && row.baselineMs > 0 ? formatText("{:.2f}", row.baselineMs / row.timeMs) : "";
    case Column::Origin:
        return row.verified ? "verified" : row.timeMs > 0 ? "measured" : "typed";
    case Column::Device:
        return row.device;
    case Column::Driver:
        return row.driver;
    case Column::SourceHash:
        return row.sourceHash;
    case Column::Overrides:
        return row.overridesProgram ? "yes" : "no";
    case Column::Program:
        return row.program;
    case Column::Rewrite:
        return row.rewrite ? row.rewrite->recipe : "";
    case Column::Rule:
        return row.rule ? toString(*row.rule) : "";
    case Column::Share:
        return links && links->launchesOf(row.key) ? formatText("{:.2f}", 100 * links->shareOf(row.key)) : "";
    case Column::Launches:
        return links && links->launchesOf(row.key) ? launchesText(*links->launchesOf(row.key)) : "";
    }
    return {};
}

Row withCell(const Row& row, Column column, std::string_view text)
{
    if (text == cellText(row, column))
        return row;
    text = withoutPadding(trimmed(text));
    Row changed = row;
    switch (column) {
    case Column::Key:
        if (text.empty())
            throw InputError("a key cannot be empty");
        changed.key = text;
        break;
    case Column::X:
    case Column::Y:
    case Column::Z:
        changed.lws[axisOf(column)] = static_cast<std::uint64_t>(numberFor(column, text, 0));
        break;
    case Column::Wbsm:
        changed.wbsm = static_cast<int>(numberFor(column, text, -maxTableNumber));
        break;
    case Column::Parameters:
        changed.parameters = parseParameters(text);
        break;
    case Column::Target:
    case Column::ComputeUnits:
        changed.key = withEndingPart(row.key, column, text);
        break;
    case Column::GlobalSize:
        if (!text.empty() && !parseSize(text))
            throw InputError(inQuotes(text) + " is not a size such as 1920x1080");
        changed.gws = parseSize(text).value_or(Size3{});
        break;
    case Column::Device:
        changed.device = text;
        break;
    case Column::Overrides:
        if (lowerCase(text) != "yes" && lowerCase(text) != "no")
            throw InputError("Overrides takes yes or no, not " + inQuotes(text));
        changed.overridesProgram = lowerCase(text) == "yes";
        break;
    default:
        throw InputError(formatText("{} cannot be edited", infoOf(column).title));
    }
    return retyped(row, std::move(changed));
}

Row retyped(const Row& old, Row changed)
{
    if (sameSettings(old, changed) && old.key == changed.key && old.device == changed.device && old.gws == changed.gws)
        return changed;
    changed.driver.clear();
    changed.timeMs = changed.baselineMs = 0;
    changed.verified = changed.aboveKernelLimit = false;
    if (splitEnding(old.key).configId != splitEnding(changed.key).configId) {
        changed.sourceHash.clear();
        changed.argumentsHash.clear();
        changed.gws = {};
    } else if (old.parameters != changed.parameters) {
        changed.gws = {};
    }
    return changed;
}

Values parseParameters(std::string_view text)
{
    Values values;
    for (const auto& word : splitShellWords(text)) {
        const auto equals = word.find('=');
        if (equals == 0 || equals == std::string::npos)
            throw InputError(inQuotes(word) + " is not a parameter of the form NAME=VALUE");
        values[word.substr(0, equals)] = parseValue(word.substr(equals + 1));
    }
    return values;
}

} // namespace ndtune
