#include "engine/table/dialect.h"

#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/table/cells.h"
#include "engine/table/tabletext.h"

#include <algorithm>
#include <cmath>

namespace ndtune {

namespace {

constexpr const char* names[] = {"acl", "acl-header", "acl-wbsm", "json"};
constexpr const char* titles[] = {"ACL, headerless", "ACL with the header 'lws'", "ACL with the header 'lws wbsm'",
                                  "NDTune JSON"};

void checkJsonRow(const Row& row)
{
    const auto checkText = [](const std::string& text) {
        if (!isUtf8(text))
            throw InputError(inQuotes(text) + " is not UTF-8, which a JSON table needs");
    };
    for (const auto* text : {&row.key, &row.device, &row.driver, &row.sourceHash})
        checkText(*text);
    for (const auto& [name, value] : row.parameters) {
        checkText(name);
        if (const auto* word = std::get_if<std::string>(&value))
            checkText(*word);
        else if (!std::isfinite(*toNumber(value)))
            throw InputError("the parameter " + inQuotes(name) + " is not a finite number");
    }
    for (const double ms : {row.timeMs, row.baselineMs}) {
        if (!std::isfinite(ms) || ms < 0)
            throw InputError(formatText("{} ms is not a possible time", ms));
    }
}

} // namespace

std::string toString(Dialect dialect)
{
    return names[static_cast<int>(dialect)];
}

std::optional<Dialect> parseDialect(std::string_view text)
{
    for (const Dialect dialect : allDialects) {
        if (toString(dialect) == text)
            return dialect;
    }
    return std::nullopt;
}

std::string dialectTitle(Dialect dialect)
{
    return titles[static_cast<int>(dialect)];
}

Dialect dialectForName(std::string_view path)
{
    return lowerCase(path).ends_with(".csv") ? Dialect::Acl : Dialect::Json;
}

std::optional<std::string> whyBadKey(std::string_view key, Dialect dialect)
{
    const auto because = [&](const std::string& cause) { return "the key " + inQuotes(key) + " " + cause; };
    if (key.size() > maxKeyBytes)
        return because(formatText("is longer than the limit of {} bytes", maxKeyBytes));
    if (std::ranges::any_of(key, [](unsigned char c) { return c < 0x20 || c == 0x7f; }))
        return because("holds a control character");
    if (dialect == Dialect::Json)
        return std::nullopt;
    if (key.find(';') != std::string_view::npos)
        return because("holds a ';', which ends a key in an ACL table");
    if (withoutPadding(key) != key)
        return because("starts or ends with a blank, which an ACL table cannot keep");
    if (key.starts_with('"') || key.starts_with('{'))
        return because("starts with a quote or a brace, which an ACL table cannot keep");
    return std::nullopt;
}

Row fitted(Row row, Dialect dialect)
{
    if (const auto why = whyBadKey(row.key, dialect))
        throw InputError(*why);
    if (std::ranges::max(row.lws) > maxTableNumber)
        throw InputError(formatText("the local size {} is above the limit of {}", toString(row.lws), maxTableNumber));
    if (dialect != Dialect::Json)
        return {.key = std::move(row.key), .lws = row.lws, .wbsm = dialect == Dialect::AclWbsm ? row.wbsm : 0};
    checkJsonRow(row);
    return row;
}

void Losses::add(const Row& row, Dialect dialect)
{
    if (dialect == Dialect::Json)
        return;
    m_parameters += !row.parameters.empty();
    m_modifiers += row.wbsm != 0 && dialect != Dialect::AclWbsm;
    m_devices += !row.device.empty() || !row.driver.empty();
    m_globalSizes += row.gws != Size3{};
    m_provenance += !row.sourceHash.empty() || row.timeMs != 0 || row.baselineMs != 0 || row.verified;
    m_permissions += row.aboveKernelLimit || row.overridesProgram;
}

std::vector<std::string> Losses::phrases() const
{
    std::vector<std::string> phrases;
    const auto add = [&](std::size_t count, const char* what) {
        if (count > 0)
            phrases.push_back(formatText("{} of {}", what, countOf(count)));
    };
    add(m_parameters, "the parameters");
    add(m_modifiers, "the batch size modifier (wbsm)");
    add(m_devices, "the device and driver");
    add(m_globalSizes, "the global size");
    add(m_provenance, "the times, source hash and verified mark");
    add(m_permissions, "the leave to exceed a kernel's limit or override a program");
    return phrases;
}

std::string countOf(std::size_t count, std::string_view noun)
{
    return formatText("{} {}{}", count, noun, count == 1 ? "" : "s");
}

} // namespace ndtune
