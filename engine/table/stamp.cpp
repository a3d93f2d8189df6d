#include "engine/table/stamp.h"

#include "engine/base/hash.h"

namespace ndtune {

Stamper& Stamper::add(std::string_view bytes)
{
    constexpr std::size_t blockBytes = 1 << 16;
    while (!bytes.empty()) {
        const auto piece = bytes.substr(0, blockBytes - m_block.size());
        bytes.remove_prefix(piece.size());
        m_block += piece;
        if (m_block.size() == blockBytes)
            m_block.replace(0, blockBytes, contentHash(m_block));
    }
    return *this;
}

std::string Stamper::stamp() const
{
    return contentHash(m_block);
}

} // namespace ndtune
