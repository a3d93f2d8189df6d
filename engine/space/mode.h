#pragma once

namespace ndtune {

/// Identifies a search strategy; engine/search/strategies.cpp lists them. Rapid, Normal and Exhaustive take their
/// candidates from ACL's lists, and every other mode from all legal configurations.
enum class Mode { Auto, Rapid, Normal, Exhaustive, Full };

inline bool isAclMode(Mode mode)
{
    return mode == Mode::Rapid || mode == Mode::Normal || mode == Mode::Exhaustive;
}

} // namespace ndtune
