#include "engine/space/configuration.h"

#include "engine/base/text.h"

#include <tuple>

namespace ndtune {

bool Configuration::operator==(const Configuration& other) const = default;

bool Configuration::operator<(const Configuration& other) const
{
    return std::tie(lws, wbsm, parameters) < std::tie(other.lws, other.wbsm, other.parameters);
}

std::string toString(const Configuration& configuration)
{
    std::vector<std::string> parts;
    if (configuration.lws != driverChoice || configuration.parameters.empty())
        parts.push_back(toString(configuration.lws));
    if (configuration.wbsm != 0)
        parts.push_back("wbsm=" + std::to_string(configuration.wbsm));
    if (!configuration.parameters.empty())
        parts.push_back(toString(configuration.parameters));
    return join(parts, " ");
}

} // namespace ndtune
