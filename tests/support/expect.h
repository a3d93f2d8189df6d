#pragma once

#include "engine/base/error.h"

#include <gtest/gtest.h>

#include <string>

namespace ndtune::test {

/// The message of the exception that `work` throws, or "no error".
template <typename Thrown = InputError, typename Work>
std::string messageOf(Work&& work)
{
    try {
        work();
    } catch (const Thrown& error) {
        return error.what();
    }
    return "no error";
}

} // namespace ndtune::test

// Lighter to compile than GoogleMock's matchers.
#define EXPECT_CONTAINS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, std::string(text))
#define EXPECT_LACKS(text, part) EXPECT_PRED_FORMAT2(testing::IsNotSubstring, part, std::string(text))
