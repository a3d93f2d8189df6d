#include "engine/layer/completions.h"

#include "engine/base/stopwatch.h"

#include <thread>

namespace ndtune::layer {

void Completions::add(cl_event event, Work work)
{
    const std::lock_guard lock(m_mutex);
    m_waiting.push_back({event, std::move(work)});
    ++m_size;
}

void Completions::collect(std::size_t patience)
{
    if (m_size == 0)
        return;
    std::list<Waiting> taken;
    {
        const std::lock_guard lock(m_mutex);
        taken.swap(m_waiting);
        ++m_collectors;
    }
    for (auto each = taken.begin(); each != taken.end() && patience != 0;) {
        cl_int status = CL_INVALID_EVENT;
        next.clGetEventInfo(each->event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(status), &status, nullptr);
        if (status > CL_COMPLETE) {
            --patience;
            ++each;
            continue;
        }
        try {
            each->work(each->event, status == CL_COMPLETE);
        } catch (const std::exception&) {
            // The rest must not be lost with it.
        }
        next.clReleaseEvent(each->event);
        each = taken.erase(each);
        --m_size;
    }
    const std::lock_guard lock(m_mutex);
    m_waiting.splice(m_waiting.begin(), taken);
    --m_collectors;
}

void Completions::collectAll()
{
    constexpr double maxSeconds = 10;
    for (const Stopwatch waited; m_collectors != 0 && waited.seconds() < maxSeconds;)
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    collect(SIZE_MAX);
}

void Completions::collectLate()
{
    constexpr int maxRounds = 200;
    constexpr std::size_t patience = 64;
    collectAll();
    for (int round = 0; round < maxRounds && m_size != 0; ++round) {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
        collect(patience);
    }
}

} // namespace ndtune::layer
