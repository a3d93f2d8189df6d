#include "engine/exchange/t1context.h"

#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/text.h"

#include <nlohmann/json.hpp>

#include <filesystem>

namespace ndtune {

std::string T1Context::expression(const Json& source, const std::string& what, bool asCondition)
{
    const std::string text = source.is_string() ? source.get<std::string>() : dumpJson(source);
    try {
        return python::translate(python::parse(text), parameters, constants, asCondition);
    } catch (const InputError& error) {
        throw InputError(formatText("{} {}: {}", what, inQuotes(text), error.cause()));
    }
}

std::string T1Context::count(const Json& source, const std::string& what)
{
    const std::string text = expression(source, what);
    const bool mayBeReal = text.find("real(") != std::string::npos || text.find('.') != std::string::npos;
    return mayBeReal ? "int(" + text + ")" : text;
}

std::string T1Context::locate(const std::string& name, const std::string& what) const
{
    namespace fs = std::filesystem;
    std::error_code error;
    const fs::path folder = fs::absolute(path, error).lexically_normal().parent_path();
    const fs::path here = fs::current_path(error);
    const auto places = isKernelTuner ? std::vector{here, folder, folder.parent_path()} : std::vector{folder, here};
    std::vector<std::string> tried;
    for (const fs::path& place : places) {
        if (fs::is_regular_file(place / name, error))
            return (place / name).lexically_normal().string();
        tried.push_back(place.string());
    }
    throw InputError(formatText("{} {} is not found in {}", what, inQuotes(name), join(tried, " or ")));
}

std::string tomlLiteral(const std::string& text)
{
    return tomlTemplate(text);
}

} // namespace ndtune
