#include "engine/base/sourcetext.h"

#include "engine/base/text.h"

namespace ndtune {

std::string toSourceText(const Value& value)
{
    const std::string text = toString(value);
    return std::holds_alternative<double>(value) && parseInteger(text) ? text + ".0" : text;
}

std::string toMacroText(const Value& value)
{
    if (const auto* flag = std::get_if<bool>(&value))
        return *flag ? "1" : "0";
    return toSourceText(value);
}

} // namespace ndtune
