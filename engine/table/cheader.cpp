#include "engine/table/cheader.h"

#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/sourcetext.h"
#include "engine/base/text.h"
#include "engine/table/cheaderrules.h"
#include "engine/table/sizerule.h"

#include <algorithm>
#include <tuple>

namespace ndtune {

namespace {

// '@' stands for the prefix.
constexpr std::string_view opening = R"(/* Tuned OpenCL launch settings, written by NDTune.
 *
 *     const struct @_row *row = @_find("blur_f32_1920_1080_g76_MP12", device_name);
 *
 * A key is <config id>_<target>_MP<compute units>. Without a row, launch as you would have.
 * @_choose also serves global sizes that have no row, where a row has a rule for them.
 */
#ifndef @_TABLE_INCLUDED
#define @_TABLE_INCLUDED

struct @_row {
    const char *key;
    const char *device;  /* CL_DEVICE_NAME, or "" for any device that has the key */
    unsigned lws[3];     /* with 0, 0, 0 pass no local size */
    int wbsm;            /* CL_KERNEL_EXEC_INFO_WORKGROUP_BATCH_SIZE_MODIFIER_ARM */
    const char *options; /* the parameters, to add to the options of clBuildProgram */
};

/* Ordered by key and device, and ended by a row without a key. */
static const struct @_row @_rows[] = {
)";

constexpr std::string_view closing = R"(    {0, 0, {0, 0, 0}, 0, 0}
};

static inline int @_compare(const char *a, const char *b)
{
    while (*a != 0 && *a == *b) {
        ++a;
        ++b;
    }
    return (unsigned char)*a - (unsigned char)*b;
}

static inline int @_is_blank(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

/* Some drivers pad a device's name with blanks, and the table has it without. */
static inline int @_is_device(const char *stored, const char *name)
{
    while (@_is_blank(*name))
        ++name;
    for (; *stored != 0; ++stored, ++name) {
        if (*stored != *name)
            return 0;
    }
    while (@_is_blank(*name))
        ++name;
    return *name == 0;
}

/* The device's own row for the key, else the one for any device, else null.
 * With a null device_name it is the key's first row. */
static inline const struct @_row *@_find(const char *key, const char *device_name)
{
    const struct @_row *row = @_rows;
    const struct @_row *end = row + sizeof @_rows / sizeof *row - 1;
    const struct @_row *found = 0;
    while (row < end) {
        const struct @_row *middle = row + (end - row) / 2;
        if (@_compare(middle->key, key) < 0)
            row = middle + 1;
        else
            end = middle;
    }
    for (; row->key && @_compare(row->key, key) == 0; ++row) {
        if (!device_name || @_is_device(row->device, device_name))
            return row;
        if (row->device[0] == 0)
            found = row;
    }
    return found;
}
)";

std::string withPrefix(std::string_view text, const std::string& prefix)
{
    const auto parts = split(text, "@");
    return join(std::vector<std::string>(parts.begin(), parts.end()), prefix);
}

std::string literal(std::string_view text)
{
    std::string quoted = "\"";
    for (const char c : text) {
        const auto code = static_cast<unsigned char>(c);
        // Two question marks could start a trigraph.
        if (c == '"' || c == '\\' || c == '?')
            quoted += {'\\', c};
        else if (code < 0x20 || code > 0x7e)
            quoted += formatText("\\{:03o}", static_cast<unsigned>(code));
        else
            quoted += c;
    }
    return quoted + '"';
}

std::string buildOptions(const Values& parameters)
{
    std::vector<std::string> options;
    for (const auto& [name, value] : parameters) {
        if (isIdentifier(name))
            options.push_back("-D" + name + "=" + toMacroText(value));
    }
    return join(options, " ");
}

} // namespace

std::string formatCHeader(const Table& table, const std::string& prefix)
{
    if (!isIdentifier(prefix))
        throw InputError("the prefix " + inQuotes(prefix) + " is not a name in C");
    std::vector<const Row*> rows;
    for (std::size_t index = 0; index < table.size(); ++index) {
        if (table.isInEffect(index) && !table.row(index).rewrite)
            rows.push_back(&table.row(index));
    }
    std::ranges::sort(rows, {}, [](const Row* row) { return std::tie(row->key, row->device); });

    std::string text = withPrefix(opening, prefix);
    for (const Row* row : rows)
        text +=
            formatText("    {{{}, {}, {{{}, {}, {}}}, {}, {}}},\n", literal(row->key), literal(trimmed(row->device)),
                       row->lws[0], row->lws[1], row->lws[2], row->wbsm, literal(buildOptions(row->parameters)));
    text += withPrefix(closing, prefix) + withPrefix(cHeaderRulesOpening, prefix);
    for (std::size_t index = 0; index < rows.size(); ++index) {
        if (const auto& rule = rows[index]->rule)
            text +=
                formatText("    {{{}_rows + {}, {}, {}, {}, {}, {:d}}},\n", prefix, index, literal(rule->keys),
                           toString(rows[index]->gws), toString(rule->minGws), toString(rule->maxGws), rule->fitsSize);
    }
    return text + withPrefix(cHeaderRulesClosing, prefix);
}

} // namespace ndtune
