#include "engine/rewrite/codewriter.h"

#include "engine/base/text.h"

namespace ndtune {

void CodeWriter::line(std::string_view text, std::string_view margin)
{
    for (std::string_view each : split(text, "\n")) {
        if (trimmed(each).empty())
            continue;
        // A line that a backslash continues may be within a word or a string.
        if (!m_text.ends_with("\\\n")) {
            each.remove_prefix(each.starts_with(margin) ? margin.size() : 0);
            for (std::size_t level = 0; level < m_depth; ++level)
                m_text += m_step;
        }
        m_text.append(each).push_back('\n');
    }
}

void CodeWriter::open(const std::string& head)
{
    line(head.empty() ? "{" : head + " {");
    ++m_depth;
}

void CodeWriter::close(const std::string& tail)
{
    --m_depth;
    line("}" + tail);
}

void CodeWriter::otherwise()
{
    close(" else {");
    ++m_depth;
}

} // namespace ndtune
