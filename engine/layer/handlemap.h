#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <unordered_map>

namespace ndtune::layer {

/// What the layer knows of OpenCL objects, for as long as the program holds them. Safe across threads.
template <typename Value>
class HandleMap {
public:
    /// For a new object, which the program holds once.
    void add(const void* handle, Value value)
    {
        const std::lock_guard lock(m_mutex);
        m_entries.insert_or_assign(handle, Entry{std::move(value), 1});
        m_size = m_entries.size();
    }

    void replace(const void* handle, Value value)
    {
        const std::lock_guard lock(m_mutex);
        if (const auto found = m_entries.find(handle); found != m_entries.end())
            found->second.value = std::move(value);
    }

    /// A default value for an unknown object.
    Value find(const void* handle) const
    {
        if (m_size == 0)
            return {};
        const std::lock_guard lock(m_mutex);
        const auto found = m_entries.find(handle);
        return found != m_entries.end() ? found->second.value : Value{};
    }

    void retain(const void* handle)
    {
        if (m_size == 0)
            return;
        const std::lock_guard lock(m_mutex);
        if (const auto found = m_entries.find(handle); found != m_entries.end())
            ++found->second.holds;
    }

    /// Returns the value where that was the last hold. Call it before the driver, which may reuse the handle at once.
    std::optional<Value> release(const void* handle)
    {
        if (m_size == 0)
            return std::nullopt;
        const std::lock_guard lock(m_mutex);
        const auto found = m_entries.find(handle);
        if (found == m_entries.end() || --found->second.holds != 0)
            return std::nullopt;
        m_size = m_entries.size() - 1;
        return std::move(m_entries.extract(found).mapped().value);
    }

private:
    struct Entry {
        Value value;
        std::size_t holds = 0;
    };

    mutable std::mutex m_mutex;
    std::unordered_map<const void*, Entry> m_entries;
    std::atomic<std::size_t> m_size = 0;
};

} // namespace ndtune::layer
