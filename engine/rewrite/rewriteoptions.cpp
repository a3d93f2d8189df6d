#include "engine/rewrite/rewriteoptions.h"

#include "engine/base/enumnames.h"
#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/rewrite/rewriteoutcome.h"

#include <algorithm>

namespace ndtune {

std::string toString(RewriteKind kind)
{
    return std::string(rewriteKindNames[static_cast<std::size_t>(kind)]);
}

std::vector<RewriteKind> allRewriteKinds()
{
    std::vector<RewriteKind> kinds;
    for (std::size_t index = 0; index < rewriteKindNames.size(); ++index)
        kinds.push_back(static_cast<RewriteKind>(index));
    return kinds;
}

std::vector<RewriteKind> parseRewriteKinds(std::string_view text)
{
    if (text == "all")
        return allRewriteKinds();
    std::vector<RewriteKind> kinds;
    if (text == "none")
        return kinds;
    for (const std::string_view name : split(text, ",")) {
        const auto kind = valueNamed<RewriteKind>(rewriteKindNames, trimmed(name));
        if (!kind)
            throw InputError(formatText("there is no rewrite {}; the rewrites are {}", inQuotes(name),
                                        join({rewriteKindNames.begin(), rewriteKindNames.end()}, ", ")));
        if (std::ranges::count(kinds, *kind) == 0)
            kinds.push_back(*kind);
    }
    return kinds;
}

} // namespace ndtune
