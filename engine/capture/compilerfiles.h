#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ndtune {

// The driver's compiler opens files by itself. A capture must neither depend on such files nor be able to read them.

/// Whether the source might include a file or test for one, however that is spelled. It errs towards yes.
bool sourceReadsFiles(std::string_view source);

/// The first build option that might make the compiler open a file. -I opens none by itself.
std::optional<std::string> optionThatReadsFiles(std::string_view options);

} // namespace ndtune
