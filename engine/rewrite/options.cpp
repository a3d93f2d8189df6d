#include "engine/rewrite/options.h"

#include "engine/base/format.h"
#include "engine/base/text.h"

#include <algorithm>

namespace ndtune {

namespace {

struct KnownOption {
    std::string_view name; ///< one that ends in = takes a number
    bool changesResults;
};

constexpr KnownOption knownOptions[] = {
    {"-cl-nv-maxrregcount=", false}, {"-cl-nv-opt-level=", false},

    {"-cl-mad-enable", true},        {"-cl-no-signed-zeros", true},
    {"-cl-denorms-are-zero", true},  {"-cl-unsafe-math-optimizations", true},
    {"-cl-finite-math-only", true},  {"-cl-fast-relaxed-math", true},
};

const KnownOption& knownOption(const std::string& option)
{
    std::vector<std::string> names;
    for (const KnownOption& known : knownOptions) {
        const bool takesNumber = known.name.ends_with('=');
        if (takesNumber ? option.starts_with(known.name) && parseInteger(option.substr(known.name.size()))
                        : option == known.name)
            return known;
        names.push_back(std::string(known.name) + (takesNumber ? "N" : ""));
    }
    throw InputError(formatText("options takes {}, not {}", join(names, ", "), inQuotes(option)));
}

} // namespace

void addOptions(Draft& draft)
{
    for (const std::string& option : draft.recipe.options) {
        if (knownOption(option).changesResults && !draft.launch.mayChangeResults)
            draft.refuse(RewriteKind::Options, draft.tree.kernel().at,
                         option + " may change results; state a tolerance for the buffers that the kernel writes");
    }
    draft.result.options = join(draft.recipe.options, " ");
}

std::vector<std::vector<std::string>> optionsToTry(const DeviceInfo& device, bool mayChangeResults)
{
    std::vector<std::vector<std::string>> sets;
    if (mayChangeResults)
        sets = {{"-cl-fast-relaxed-math"}, {"-cl-mad-enable", "-cl-no-signed-zeros", "-cl-denorms-are-zero"}};
    if (device.hasExtension("cl_nv_compiler_options"))
        sets.insert(sets.end(), {{"-cl-nv-maxrregcount=255"}, {"-cl-nv-maxrregcount=32"}, {"-cl-nv-maxrregcount=64"}});
    return sets;
}

} // namespace ndtune
