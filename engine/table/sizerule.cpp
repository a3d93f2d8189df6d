#include "engine/table/sizerule.h"

#include "engine/base/error.h"

#include <nlohmann/json.hpp>

namespace ndtune {

std::string toString(const SizeRule& rule)
{
    return "for " + toString(rule.minGws) + " to " + toString(rule.maxGws);
}

Json toJson(const SizeRule& rule)
{
    return {{"keys", rule.keys}, {"min_gws", rule.minGws}, {"max_gws", rule.maxGws}, {"fits_size", rule.fitsSize}};
}

SizeRule sizeRuleFromJson(const Json& json)
{
    SizeRule rule{json.at("keys").get<std::string>(), sizeFromJson(json.at("min_gws")),
                  sizeFromJson(json.at("max_gws")), json.value("fits_size", false)};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (rule.minGws[axis] > rule.maxGws[axis])
            throw InputError("min_gws is above max_gws");
    }
    return rule;
}

} // namespace ndtune
