#pragma once

#include "engine/table/format.h"

namespace ndtune {

/// ACL's three formats differ in their first line.
enum class AclHeader { None, Lws, LwsWbsm };

const TableFormat& aclFormat(AclHeader header = AclHeader::None);

} // namespace ndtune
