#include "engine/table/row.h"

#include "engine/base/rewrittenkernel.h"
#include "engine/table/sizerule.h"

#include <tuple>

namespace ndtune {

namespace {

template <typename Type>
bool sameContent(const std::shared_ptr<const Type>& a, const std::shared_ptr<const Type>& b)
{
    return a == b || (a && b && *a == *b);
}

} // namespace

bool Row::operator==(const Row& other) const
{
    const auto rest = [](const Row& row) {
        return std::tie(row.key, row.gws, row.device, row.driver, row.sourceHash, row.timeMs, row.baselineMs,
                        row.verified, row.aboveKernelLimit, row.overridesProgram, row.argumentsHash, row.program);
    };
    return sameSettings(*this, other) && rest(*this) == rest(other);
}

bool sameSettings(const Row& a, const Row& b)
{
    return a.lws == b.lws && a.wbsm == b.wbsm && a.parameters == b.parameters && sameContent(a.rewrite, b.rewrite) &&
           sameContent(a.rule, b.rule);
}

std::string settingsText(const Row& row)
{
    return toString(row.lws) + (row.wbsm != 0 ? " wbsm=" + std::to_string(row.wbsm) : "") +
           (row.parameters.empty() ? "" : " " + toString(row.parameters)) +
           (row.rewrite ? " " + row.rewrite->recipe : "") + (row.rule ? " " + toString(*row.rule) : "");
}

std::string rowTitle(const Row& row)
{
    return row.device.empty() ? row.key : row.key + " (" + row.device + ")";
}

} // namespace ndtune
