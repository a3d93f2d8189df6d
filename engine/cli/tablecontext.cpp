#include "engine/cli/tablecommon.h"

namespace ndtune {

CheckContext checkContextFor(const CheckOptions&)
{
    return {};
}

} // namespace ndtune
