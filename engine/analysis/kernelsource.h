#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ndtune {

/// A program as it is given to a compiler.
struct KernelSource {
    /// OpenCL C with its includes written out, since the analyser reads no files. #line directives name the user's.
    std::string text;
    std::string options;         ///< as for clBuildProgram
    std::string extensions;      ///< the device's, separated by spaces; empty for all that Clang knows
    std::string name = "source"; ///< the file that lines before any #line are said to be in

    template <typename Archive>
    void serialize(Archive& archive)
    {
        archive(text, options, extensions, name);
    }
};

/// Cuts build options at the blanks outside double quotes, which go.
std::vector<std::string> splitBuildOptions(std::string_view options);

} // namespace ndtune
