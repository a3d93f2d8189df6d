#pragma once

#include <string>
#include <string_view>

namespace ndtune {

/// Writes indented lines of OpenCL C.
class CodeWriter {
public:
    explicit CodeWriter(std::string indentation) : m_step(std::move(indentation)) {}

    /// Text of several lines keeps their indentation beyond `margin`.
    void line(std::string_view text, std::string_view margin = {});
    /// The line with an opening brace, and the brace that closes it with what follows that.
    void open(const std::string& head);
    void close(const std::string& tail = {});
    void otherwise();

    const std::string& text() const { return m_text; }

private:
    std::string m_step;
    std::size_t m_depth = 0;
    std::string m_text;
};

} // namespace ndtune
