#include "engine/analyser/impliedgroup.h"

#include <algorithm>
#include <bit>

namespace ndtune {

namespace {

constexpr std::int64_t largestGroup = 1024;

/// Gathers what the constants of a kernel say about its group along one axis.
class GroupEvidence {
public:
    GroupEvidence(const IndexModel& model, const KernelFacts& facts, std::size_t axis)
        : m_model(model), m_facts(facts), m_item(IndexModel::launchSymbol(LocalId, axis)),
          m_group(IndexModel::launchSymbol(GroupId, axis))
    {
        for (const IndexedAccess& access : model.accesses) {
            const bool isLocalArgument =
                !access.isLocalArray && facts.arguments[access.target].kind == ArgumentFacts::Kind::Local;
            for (const Polynomial& position : access.position) {
                readIndex(plain(position), access.place, !access.isLocalArray && !isLocalArgument);
                if (isLocalArgument)
                    readLocalArgument(plain(position), access.place);
                for (const std::size_t symbol : position.symbols())
                    readSymbol(model.symbols[symbol], access.place);
            }
            if (access.isLocalArray)
                readLocalAccess(access);
        }
        for (const IndexComparison& comparison : model.comparisons)
            readIndex(plain(comparison.difference), comparison.place, true);
        // A kernel that asks for its size would step by that, so a constant step is of something else.
        if (model.used.contains(IndexModel::launchSymbol(LocalSize, axis)))
            m_stepping.reset();
    }

    /// The strongest evidence that fits the arrays.
    std::pair<std::int64_t, Place> size() const
    {
        // Tiles that overlap, as in a filter, lie a little closer than the array that each work-item has a place in.
        if (!m_stepping && m_tiling && m_room && 4 * m_tiling->first > 3 * m_room->first &&
            std::bit_ceil(static_cast<std::uint64_t>(m_tiling->first)) == static_cast<std::uint64_t>(m_room->first))
            return {m_room->first, m_tiling->second};
        for (const auto& each : {m_stepping, m_tiling, m_flattening}) {
            if (each && (!m_room || each->first <= m_room->first))
                return *each;
        }
        if (!m_room)
            return {};
        // An array that is indexed off the local id, or is just longer than a power of two, has a halo or padding.
        const std::int64_t round = static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(m_room->first)));
        return {m_hasHalo || m_room->first == round + 1 ? round : m_room->first, m_room->second};
    }

    bool hasOnlyArrays() const { return !m_stepping && !m_tiling && !m_flattening; }

private:
    using enum IndexSymbol::Kind;
    using Evidence = std::optional<std::pair<std::int64_t, Place>>;

    static void keepLeast(Evidence& evidence, std::optional<std::int64_t> size, const Place& place,
                          std::int64_t least = 2)
    {
        if (size && *size >= least && *size <= largestGroup && (!evidence || *size < evidence->first))
            evidence = {*size, place};
    }

    static std::optional<std::int64_t> ratio(const Polynomial& larger, const Polynomial& smaller)
    {
        if (smaller == 0)
            return std::nullopt;
        const auto& [factors, coefficient] = *smaller.terms().rbegin();
        const std::int64_t times = coefficient > 0 ? larger.coefficient(factors) / coefficient : 0;
        return smaller * times == larger ? std::optional(times) : std::nullopt;
    }

    /// The value as if nothing clamped or wrapped its ids.
    Polynomial plain(const Polynomial& value) const
    {
        return value.substituted([&](std::size_t number) {
            const IndexSymbol& symbol = m_model.symbols[number];
            const bool limits = symbol.kind == Least || symbol.kind == Greatest ||
                                (symbol.kind == Remainder && symbol.operands[0].asSymbol() == m_item &&
                                 !usesQuotientOf(symbol.operands));
            return limits && m_model.axisOf(symbol.operands[0]) ? plain(symbol.operands[0])
                                                                : Polynomial::symbol(number);
        });
    }

    bool usesQuotientOf(const std::vector<Polynomial>& operands) const
    {
        return std::ranges::any_of(m_model.symbols, [&](const IndexSymbol& symbol) {
            return symbol.kind == Quotient && symbol.operands[0] == operands[0];
        });
    }

    /// The 16 of local y * 16 + local x, where this axis is x.
    std::optional<std::int64_t> rowLength(const Polynomial& index) const
    {
        std::optional<std::int64_t> row;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const auto times = ratio(index.factorOf(IndexModel::launchSymbol(LocalId, axis)), index.factorOf(m_item));
            row = times > 1 && (!row || times < row) ? times : row;
        }
        return row;
    }

    void readIndex(const Polynomial& index, const Place& place, bool isGlobal)
    {
        const Polynomial perItem = index.factorOf(m_item);
        // group * 16 + local id
        const auto tile = ratio(index.factorOf(m_group), perItem);
        keepLeast(m_tiling, tile, place);
        // group x * 64 + local y * 16 + local x
        const std::size_t firstItem = IndexModel::launchSymbol(LocalId, 0);
        if (tile && isGlobal)
            keepLeast(m_tiling, rowLength(index), place);
        if (m_item != firstItem && ratio(perItem, index.factorOf(firstItem)) > 1)
            keepLeast(m_tiling, ratio(index.factorOf(IndexModel::launchSymbol(GroupId, 0)), perItem), place);
        // local id + 8 * turn, where each work-item takes several items of a tile
        for (const std::size_t number : index.symbols()) {
            const IndexSymbol& symbol = m_model.symbols[number];
            if (symbol.kind != Counter || symbol.operands.size() < 3)
                continue;
            const auto step = ratio(index.factorOf(number) * symbol.operands[1], perItem);
            if (step &&
                (index.factorOf(number) == perItem || (isGlobal && *step < tile && symbol.operands[2].asConstant())))
                keepLeast(m_stepping, step, place);
        }
    }

    /// Local memory that is an argument has no size, but its rows have a length.
    void readLocalArgument(const Polynomial& index, const Place& place)
    {
        if (const auto row = rowLength(index); row > 2)
            keepLeast(m_flattening, static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(*row))), place);
        constexpr std::int64_t shortestRow = 16;
        for (const std::size_t number : index.symbols()) {
            if (m_model.symbols[number].kind == Counter)
                keepLeast(m_flattening, ratio(index.factorOf(number), index.factorOf(m_item)), place, shortestRow);
        }
    }

    void readSymbol(const IndexSymbol& symbol, const Place& place)
    {
        if (symbol.operands.empty() || symbol.kind == Loaded)
            return;
        const Polynomial first = plain(symbol.operands[0]);
        const Polynomial perItem = first.factorOf(m_item);
        const auto row = rowLength(first);
        // (local y * 16 + local x) / 18
        keepLeast(m_flattening, row, place);
        // for (i = local id; i < n; i += 64)
        if (symbol.kind == Counter && !row)
            keepLeast(m_stepping, ratio(symbol.operands[1], perItem), place);
    }

    void readLocalAccess(const IndexedAccess& access)
    {
        const LocalArray& array = m_facts.localArrays[access.target];
        const Polynomial index = plain(access.position.front());
        const std::int64_t step = index.factorOf(m_item).asConstant().value_or(0);
        if (step <= 0)
            return;
        // The id has the room up to the next row of the array, or the next step of another local id.
        auto room = static_cast<std::int64_t>(array.bytes);
        for (const std::uint64_t extent : array.extents) {
            if (extent > 0 && room / static_cast<std::int64_t>(extent) > step)
                room /= static_cast<std::int64_t>(extent);
            else
                break;
        }
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const std::int64_t other = index.factorOf(IndexModel::launchSymbol(LocalId, axis)).asConstant().value_or(0);
            room = other > step ? std::min(room, other) : room;
        }
        // Behind a test of local id < 10, an array of 10 does for any group.
        if (std::ranges::count(m_model.comparisons, Polynomial::symbol(m_item) - room / step,
                               &IndexComparison::difference) > 0)
            return;
        const std::int64_t shift = room > 0 ? std::max<std::int64_t>(index.coefficient({}), 0) % room / step : 0;
        m_hasHalo = m_hasHalo || shift > 0;
        // An offset of half the array or more is a step of a reduction, which only some work-items take.
        const std::int64_t items = room / step;
        keepLeast(
            m_room,
            std::min(items - (shift > 0 && shift < items / 4 && !std::has_single_bit(static_cast<std::uint64_t>(items))
                                  ? shift
                                  : 0),
                     largestGroup),
            array.place, 1);
    }

    const IndexModel& m_model;
    const KernelFacts& m_facts;
    std::size_t m_item, m_group;
    Evidence m_stepping, m_tiling, m_flattening, m_room;
    bool m_hasHalo = false;
};

} // namespace

void addImpliedGroup(const IndexModel& model, KernelFacts& facts)
{
    facts.impliedByArrays = !facts.localArrays.empty();
    for (std::size_t axis = 0; axis < facts.dimensions; ++axis) {
        const GroupEvidence evidence(model, facts, axis);
        const auto [size, place] = evidence.size();
        facts.impliedByArrays = facts.impliedByArrays && evidence.hasOnlyArrays();
        facts.impliedSize[axis] = static_cast<std::uint64_t>(size);
        if (size > 0 && facts.impliedAt.file.empty())
            facts.impliedAt = place;
    }
}

} // namespace ndtune
