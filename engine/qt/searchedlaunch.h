#pragma once

#include "engine/qt/openfile.h"

#include <string>
#include <vector>

namespace ndtune {

/// One launch that `optimize` captured, with the searches that it made of it.
struct SearchedLaunch {
    OpenedFile::Target target;
    std::vector<RunIndex> runs;
};

/// `folder` is where `optimize` left its journal. Without one there, the launch has no runs.
SearchedLaunch readSearchedLaunch(const std::string& problemPath, const std::string& folder);

} // namespace ndtune
