#include "engine/base/shellwords.h"

#include "engine/base/error.h"
#include "engine/base/text.h"

namespace ndtune {

std::vector<std::string> splitShellWords(std::string_view command)
{
    std::vector<std::string> words;
    bool inWord = false;
    char quote = 0;
    for (std::size_t at = 0; at < command.size(); ++at) {
        const char c = command[at];
        if (quote == 0 && (c == ' ' || c == '\t' || c == '\n')) {
            inWord = false;
            continue;
        }
        const char next = at + 1 < command.size() ? command[at + 1] : '\0';
        const bool escapes = c == '\\' && next != 0 &&
                             (quote == 0 || (quote == '"' && std::string_view("$`\"\\\n").find(next) != command.npos));
        if (escapes && next == '\n') {
            ++at;
            continue;
        }
        if (!inWord)
            words.emplace_back();
        inWord = true;
        if (escapes)
            words.back() += command[++at];
        else if (quote == 0 && (c == '\'' || c == '"'))
            quote = c;
        else if (c == quote)
            quote = 0;
        else
            words.back() += c;
    }
    if (quote != 0)
        throw InputError("a quote is left open in " + inQuotes(command));
    return words;
}

std::string joinShellWords(const std::vector<std::string>& words)
{
    constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=/.,:@%";
    std::vector<std::string> quoted;
    for (const auto& word : words) {
        if (!word.empty() && word.find_first_not_of(plain) == std::string::npos) {
            quoted.push_back(word);
            continue;
        }
        std::string text = "'";
        for (const char c : word)
            text += c == '\'' ? std::string("'\\''") : std::string(1, c);
        quoted.push_back(text + "'");
    }
    return join(quoted, " ");
}

} // namespace ndtune
