#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace ndtune {

using PieceSink = std::function<void(std::string_view piece)>;

/// As replaceFile, for content that is too large to hold at once. Where `produce` throws, the old file stays.
/// `afterwards` runs once the new file is in place, and before anyone else can take its lock (flock).
void replaceFileInPieces(const std::string& path, const std::function<void(const PieceSink&)>& produce,
                         const std::function<void()>& afterwards = {});

/// Whether the path is a pipe, a device or one of the process's own outputs, which a save adds to and cannot replace.
bool isStream(const std::string& path);

} // namespace ndtune
