#include "engine/table/mnn/mnnnode.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace ndtune::mnn {

static_assert(std::endian::native == std::endian::little);

const Node::Slot* Node::find(Member member) const
{
    const auto found = std::ranges::find(slots, member, &Slot::member);
    return found == slots.end() ? nullptr : &*found;
}

Node::Slot& Node::slot(Member member)
{
    const auto found = std::ranges::find(slots, member, &Slot::member);
    return found == slots.end() ? slots.emplace_back(Slot{member}) : *found;
}

void Node::erase(Member member)
{
    std::erase_if(slots, [member](const Slot& held) { return held.member == member; });
}

const std::string& Node::text(Member member) const
{
    static const std::string none;
    const Slot* found = find(member);
    return found ? found->bytes : none;
}

std::vector<std::uint32_t> Node::numbers(Member member) const
{
    const std::string& bytes = text(member);
    std::vector<std::uint32_t> values(bytes.size() / sizeof(std::uint32_t));
    if (!values.empty())
        std::memcpy(values.data(), bytes.data(), bytes.size());
    return values;
}

const std::vector<Node>& Node::tables(Member member) const
{
    static const std::vector<Node> none;
    const Slot* found = find(member);
    return found ? found->tables : none;
}

void Node::setNumbers(Member member, const std::vector<std::uint32_t>& numbers)
{
    const auto* start = reinterpret_cast<const char*>(numbers.data());
    slot(member).bytes.assign(start, start + numbers.size() * sizeof(std::uint32_t));
}

std::uint64_t Node::byteCount() const
{
    constexpr std::uint64_t overhead = 8; // an offset, and a length or a link to the vtable
    std::uint64_t count = overhead;
    for (const Slot& held : slots) {
        count += overhead + held.bytes.size();
        for (const Node& table : held.tables)
            count += table.byteCount();
    }
    return count;
}

} // namespace ndtune::mnn
