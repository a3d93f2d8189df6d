#include "engine/analysis/kernelsource.h"

namespace ndtune {

std::vector<std::string> splitBuildOptions(std::string_view options)
{
    std::vector<std::string> words(1);
    bool quoted = false;
    for (const char c : options) {
        if (c == '"')
            quoted = !quoted;
        else if (!quoted && (c == ' ' || c == '\t' || c == '\n' || c == '\r'))
            words.emplace_back();
        else
            words.back() += c;
    }
    std::erase(words, "");
    return words;
}

} // namespace ndtune
