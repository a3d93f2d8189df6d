#pragma once

#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

namespace ndtune {

/// A piece of a web page. Text that goes in is escaped, and markup comes only from `element`, so users' text stays
/// text.
class Html {
public:
    using Attributes = std::initializer_list<std::pair<const char*, std::string>>;

    Html() = default;
    Html(const std::string& text);
    Html(const char* text) : Html(std::string(text)) {}

    static Html element(const char* tag, const Html& content, Attributes attributes = {});

    Html& operator+=(const Html& other);
    friend Html operator+(Html left, const Html& right) { return left += right; }
    const std::string& source() const { return m_source; }

private:
    std::string m_source;
};

/// Nothing where there are no rows.
Html htmlTable(const std::vector<std::string>& header, const std::vector<std::vector<Html>>& rows);
/// Nothing where there are no items.
Html htmlList(const std::vector<std::string>& items);
/// A heading and its content, or nothing where the content is empty.
Html htmlPart(const std::string& heading, const Html& content);

/// A whole file, which loads nothing and runs no script.
std::string htmlPage(const std::string& title, const Html& body);

} // namespace ndtune
