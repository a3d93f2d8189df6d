#pragma once

#include <string>
#include <string_view>

namespace ndtune {

/// A hash of bytes that arrive in pieces, whatever the pieces' sizes.
class Stamper {
public:
    Stamper& add(std::string_view bytes);
    std::string stamp() const;

private:
    std::string m_block; ///< the hash of the full blocks, and the bytes since
};

} // namespace ndtune
