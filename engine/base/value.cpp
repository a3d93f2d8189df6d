#include "engine/base/value.h"

#include "engine/base/format.h"
#include "engine/base/text.h"

namespace ndtune {

std::string toString(const Value& value)
{
    return std::visit([](const auto& held) { return formatText("{}", held); }, value);
}

std::string toString(const Values& values)
{
    std::vector<std::string> parts;
    for (const auto& [name, value] : values)
        parts.push_back(name + "=" + toString(value));
    return join(parts, " ");
}

Value parseValue(std::string_view text)
{
    if (const auto integer = parseInteger(text))
        return *integer;
    if (text == "true" || text == "false")
        return text == "true";
    if (const auto real = parseReal(text))
        return *real;
    return std::string(text);
}

std::optional<double> toNumber(const Value& value)
{
    if (const auto* integer = std::get_if<std::int64_t>(&value))
        return static_cast<double>(*integer);
    if (const auto* flag = std::get_if<bool>(&value))
        return *flag ? 1.0 : 0.0;
    if (const auto* real = std::get_if<double>(&value))
        return *real;
    return std::nullopt;
}

} // namespace ndtune
