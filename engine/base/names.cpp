#include "engine/base/names.h"

#include "engine/base/text.h"

namespace ndtune {

bool mentionsName(const std::string& source, const std::string& name)
{
    const auto isPart = [&](std::size_t at) {
        return at < source.size() && isIdentifier(std::string{'_', source[at]});
    };
    for (auto at = source.find(name); at != std::string::npos; at = source.find(name, at + 1)) {
        if (!isPart(at - 1) && !isPart(at + name.size()))
            return true;
    }
    return false;
}

} // namespace ndtune
