#pragma once

#include <mutex>
#include <string>
#include <string_view>
#include <utility>

namespace ndtune {

/// What a program has printed on another thread and the window has not yet shown. Only the end of a flood is kept.
class PrintedText {
public:
    void add(std::string_view more)
    {
        const std::lock_guard lock(m_mutex);
        m_text += more;
        if (m_text.size() > 2 * keptBytes)
            m_text.erase(0, m_text.size() - keptBytes);
    }

    std::string take()
    {
        const std::lock_guard lock(m_mutex);
        return std::exchange(m_text, {});
    }

private:
    static constexpr std::size_t keptBytes = 1 << 15;

    std::mutex m_mutex;
    std::string m_text;
};

} // namespace ndtune
