#include "engine/capture/compilerfiles.h"

#include "engine/base/text.h"

#include <algorithm>

namespace ndtune {

namespace {

constexpr std::string_view blanks{" \t\v\f\0", 5};

bool startsWithAny(std::string_view text, std::initializer_list<std::string_view> starts)
{
    return std::ranges::any_of(starts, [&](std::string_view start) { return text.starts_with(start); });
}

/// The lines as the preprocessor sees them: those that end in a backslash are joined to the next.
std::string spliced(std::string_view source)
{
    std::string text;
    for (std::string_view line : splitLines(source)) {
        line = line.substr(0, line.find_last_not_of(blanks) + 1);
        const std::size_t splice = line.ends_with('\\') ? 1 : line.ends_with("?\?/") ? 3 : 0;
        text.append(line.substr(0, line.size() - splice)).append(splice == 0 ? "\n" : "");
    }
    return text;
}

bool startsInclude(std::string_view text)
{
    // Compilers pass over a byte order mark and Unicode's spaces.
    const auto isBlank = [](char c) {
        return static_cast<unsigned char>(c) <= ' ' || static_cast<unsigned char>(c) > '~';
    };
    const auto skip = [&](std::string_view rest) {
        return std::string_view(std::ranges::find_if_not(rest, isBlank), rest.end());
    };
    text = skip(text);
    for (const std::string_view sign : {"#", "%:", "?\?="}) {
        if (text.starts_with(sign))
            return startsWithAny(skip(text.substr(sign.size())), {"include", "import", "embed", "/*"});
    }
    return false;
}

} // namespace

bool sourceReadsFiles(std::string_view source)
{
    const std::string text = spliced(source);
    for (const std::string_view line : splitLines(text)) {
        if (startsInclude(line) || line.find("__has_include") != std::string_view::npos)
            return true;
        for (auto end = line.find("*/"); end != std::string_view::npos; end = line.find("*/", end + 1)) {
            if (startsInclude(line.substr(end + 2)))
                return true;
        }
    }
    return false;
}

std::optional<std::string> optionThatReadsFiles(std::string_view options)
{
    std::string_view previous;
    for (const std::string_view word : split(options, " \t\r\n\v\f")) {
        std::string bare(word);
        std::erase_if(bare, [](char c) { return c == '"' || c == '\'' || c == '\\'; });
        const bool isValue = startsWithAny(bare, {"-D", "-U", "-I"}) || previous == "-D" || previous == "-I";
        const bool isPath = !isValue && bare.find('/') != std::string::npos;
        if (isPath || startsWithAny(bare, {"@", "-i", "--", "-X", "-Wp,", "-load", "-fplugin", "-fmodule", "-mlink"}))
            return std::string(word);
        previous = word.empty() ? previous : word;
    }
    return std::nullopt;
}

} // namespace ndtune
