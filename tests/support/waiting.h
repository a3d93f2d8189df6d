#pragma once

#include <chrono>
#include <thread>

namespace ndtune::test {

/// Polls until the condition holds. It gives up only after so long that a busy machine is not the reason.
template <typename Condition>
bool eventually(Condition condition)
{
    for (int poll = 0; poll < 12'000; ++poll) {
        if (condition())
            return true;
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    return false;
}

} // namespace ndtune::test
