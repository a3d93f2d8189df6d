#include "engine/draft/argumentname.h"

#include "engine/base/text.h"

#include <algorithm>
#include <cctype>

namespace ndtune {

ArgumentName::ArgumentName(std::string_view name)
{
    unsigned char last = '_';
    for (const char letter : name) {
        const auto now = static_cast<unsigned char>(letter);
        const bool starts = std::isalnum(last) == 0 || (std::islower(last) != 0 && std::isupper(now) != 0) ||
                            (std::isdigit(last) == 0) != (std::isdigit(now) == 0);
        if (std::isalnum(now) != 0 && starts)
            m_words.emplace_back();
        if (std::isalnum(now) != 0)
            m_words.back() += static_cast<char>(std::tolower(now));
        last = now;
    }
}

bool ArgumentName::has(std::string_view words) const
{
    return std::ranges::any_of(split(words, " "), [&](std::string_view word) {
        return std::ranges::any_of(m_words, [&](const std::string& own) {
            return own == word || (word.size() >= 5 && own.find(word) != std::string::npos);
        });
    });
}

std::optional<std::size_t> ArgumentName::axis() const
{
    if (has("width cols ncols columns w wd nx sizex dimx"))
        return 0;
    if (has("height rows nrows h ht ny sizey dimy"))
        return 1;
    return has("depth nz sizez dimz slices") ? std::optional<std::size_t>(2) : std::nullopt;
}

bool ArgumentName::pairsWith(const ArgumentName& other) const
{
    return m_words != other.m_words &&
           std::ranges::equal(m_words, other.m_words, [](const auto& first, const auto& second) {
               return first == second || (first == "step" && second == "stride") ||
                      (first == "stride" && second == "step");
           });
}

bool ArgumentName::endsLike(const ArgumentName& other) const
{
    return m_words.size() > 1 && other.m_words.size() > 1 && (isStride() || axis()) &&
           std::equal(m_words.begin() + 1, m_words.end(), other.m_words.begin() + 1, other.m_words.end());
}

std::string ArgumentName::usualReal(bool isCompared) const
{
    if (has("eps epsilon"))
        return "0.00001";
    const auto hasAffix = [&](std::string_view affix) {
        return std::ranges::any_of(
            m_words, [&](const std::string& word) { return word.starts_with(affix) || word.ends_with(affix); });
    };
    if (has("offset"))
        return "0.0";
    if (hasAffix("min") || has("low lo lower black"))
        return "0.25";
    if (hasAffix("max") || has("high hi upper white scale"))
        return "1.0";
    return isCompared || has("thresh cutoff progress blend mix opacity") ? "0.5" : "1.0";
}

} // namespace ndtune
