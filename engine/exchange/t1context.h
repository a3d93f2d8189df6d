#pragma once

#include "engine/base/json.h"
#include "engine/exchange/python.h"
#include "engine/problem/document.h"

#include <set>
#include <string>
#include <vector>

namespace ndtune {

/// What the parts of a T1 file share while they are restated.
struct T1Context {
    std::string path;
    bool isKernelTuner = false; ///< else KTT's dialect
    std::set<std::string> parameters;
    python::Evaluator constants; ///< ProblemSize, and each parameter as the list of its values
    std::vector<std::string> warnings;

    /// A number, or Python text, as one of our expressions. `what` starts a message.
    std::string expression(const Json& source, const std::string& what, bool asCondition = false);
    /// The same, cut to a whole number.
    std::string count(const Json& source, const std::string& what);
    /// The absolute path of a file that the problem names, sought where its tuner would.
    std::string locate(const std::string& name, const std::string& what) const;
};

/// A TOML string for a key that takes a template, in which this text stands for itself.
std::string tomlLiteral(const std::string& text);

struct T1Arguments {
    std::string buffers; ///< TOML tables
    std::string list;    ///< the stage's args
};

T1Arguments restateArguments(const Json& kernel, T1Context& context);

} // namespace ndtune
