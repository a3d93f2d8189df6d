#include "engine/draft/draftmemory.h"

#include "engine/base/format.h"
#include "engine/base/text.h"

#include <algorithm>

namespace ndtune {

namespace {

// What OpenCL promises of any device with images.
constexpr std::int64_t leastImageSide = 8192;
constexpr std::int64_t leastVolumeSide = 2048;
constexpr std::int64_t leastLocalBytes = 32 << 10;

/// The type that a buffer is filled and compared as.
ElementType contentType(const ArgumentFacts& argument)
{
    if (argument.accessedAs && (!argument.type || argument.bytes == 1))
        return {argument.accessedAs->scalar};
    if (argument.type || argument.members.empty())
        return argument.type.value_or(ElementType{Scalar::Float});
    const auto all = [&](const auto& holds) { return std::ranges::all_of(argument.members, holds); };
    const Scalar first = argument.members.front().type.scalar;
    if (all([&](const MemberFacts& member) { return member.type.scalar == first; }))
        return {first};
    return {all([](const MemberFacts& member) { return sizeOf(member.type.scalar) == 4; }) ? Scalar::UInt
                                                                                           : Scalar::UChar};
}

/// A formula for the words of structures: the bits of a number from 0.5 to 1 for a float, and else a small integer.
std::string mixedFill(const ArgumentFacts& argument)
{
    std::vector<std::string> reals;
    for (const MemberFacts& member : argument.members) {
        const std::uint64_t first = member.offset / 4;
        if (member.type.scalar == Scalar::Float)
            reals.push_back(formatText("(i % {0} >= {1} && i % {0} < {2})", argument.bytes / 4, first,
                                       first + member.count * member.type.storedLanes()));
    }
    const std::string small = formatText("1 + i * 40503 / 64 % {}", largestSmallContent);
    return reals.empty() ? small : join(reals, " || ") + " ? 0x3f000000 + i * 2654435761 % 0x800000 : " + small;
}

} // namespace

DraftMemory::DraftMemory(const ModelledKernel& kernel, const DraftChoices& choices, const DraftLaunch& launch,
                         IndexRanges& ranges, Amounts& amounts)
    : m_kernel(kernel), m_choices(choices), m_launch(launch), m_ranges(ranges), m_amounts(amounts)
{
}

void DraftMemory::describe(std::size_t index, ProblemDraft::Argument& argument)
{
    if (argument.declared.kind == ArgumentFacts::Kind::Buffer)
        describeBuffer(index, argument);
    else if (argument.declared.kind == ArgumentFacts::Kind::Image)
        describeImage(index, argument);
    else if (argument.declared.kind == ArgumentFacts::Kind::Local)
        describeLocal(index, argument);
}

std::vector<const IndexedAccess*> DraftMemory::accessesOf(std::size_t index) const
{
    std::vector<const IndexedAccess*> found;
    for (const IndexedAccess& access : m_kernel.model.accesses) {
        if (!access.isLocalArray && access.target == index)
            found.push_back(&access);
    }
    return found;
}

std::vector<Amount> DraftMemory::reachOf(std::size_t index)
{
    std::set<Amount> ends;
    const bool isLocal = m_kernel.facts.arguments[index].kind == ArgumentFacts::Kind::Local;
    for (const IndexedAccess* access : accessesOf(index)) {
        // An index of local memory that is clamped to the launch's edges would seem as large as the launch.
        const Polynomial& position = access->position.front();
        const bool followsLaunch = m_kernel.model.dependsOn(position, IndexSymbol::Kind::GlobalId) ||
                                   m_kernel.model.dependsOn(position, IndexSymbol::Kind::GroupId);
        if (!isLocal || !followsLaunch)
            ends.insert(m_ranges.of(position).high + static_cast<std::int64_t>(access->bytes));
    }
    return {ends.begin(), ends.end()};
}

std::int64_t DraftMemory::growthOf(std::size_t index) const
{
    return m_choices.growth.contains(index) ? m_choices.growth.at(index) : 1;
}

void DraftMemory::noteGrowthWithGroup(const Amount& size)
{
    for (std::size_t index = 0; index < 3; ++index) {
        const DraftLaunch::Axis& axis = m_launch.axis(index);
        if (axis.isTuned &&
            2 * m_amounts.valueOf(m_amounts.with(size, axis.local, axis.local * 2)) > 3 * m_amounts.valueOf(size))
            m_growsWithGroup = true;
    }
}

void DraftMemory::describeBuffer(std::size_t index, ProblemDraft::Argument& argument)
{
    const ArgumentFacts& declared = argument.declared;
    const ElementType type = contentType(declared);
    const auto typeBytes = static_cast<std::int64_t>(type.bytes());
    const std::int64_t itemBytes = std::max(static_cast<std::int64_t>(declared.bytes), typeBytes);
    std::vector<Amount> ends = reachOf(index);
    if (!m_kernel.model.complete)
        ends.push_back(m_launch.extents() * itemBytes);
    ends.emplace_back(itemBytes);
    noteGrowthWithGroup(std::ranges::max(ends, {}, [&](const Amount& end) { return m_amounts.valueOf(end); }));
    // The search may choose any local size, and the buffer must do for the least and for a large one.
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const DraftLaunch::Axis& along = m_launch.axis(axis);
        for (std::size_t at = 0, count = along.isFree ? ends.size() : 0; at < count; ++at) {
            ends.push_back(
                m_amounts.with(ends[at], along.local, std::min<std::int64_t>(1024, m_amounts.valueOf(along.global))));
            ends[at] = m_amounts.with(ends[at], along.local, 1);
        }
    }
    for (Amount& end : ends)
        end = m_choices.trustsGuards ? m_amounts.leading(end) : end;
    const Amount count =
        m_amounts.quotient(m_amounts.greatest(ends), itemBytes) * (itemBytes / typeBytes * growthOf(index));
    m_bytes += static_cast<double>(m_amounts.valueOf(count)) * static_cast<double>(typeBytes);
    argument.type = toString(type);
    argument.value = m_amounts.textOf(count);
    describeContent(index, argument);
    if (growthOf(index) > 1 && argument.note.empty()) {
        argument.note = "its length was found by trial";
        argument.isGuess = true;
    }
}

void DraftMemory::describeContent(std::size_t index, ProblemDraft::Argument& argument)
{
    const ArgumentFacts& declared = argument.declared;
    const auto accesses = accessesOf(index);
    const bool isInput = declared.read && (!declared.atomic || std::ranges::any_of(accesses, [](const auto* each) {
                             return each->reads && !each->atomic;
                         }));
    const ContentRole role = m_ranges.contentRole(index);
    argument.fill = isInput && role != ContentRole::Tickets ? "random" : "0";
    const Scalar scalar = contentType(declared).scalar;
    if (!declared.members.empty() && isInput && !std::ranges::all_of(declared.members, [&](const MemberFacts& member) {
            return member.type.scalar == scalar;
        })) {
        argument.fill = scalar == Scalar::UInt ? mixedFill(declared) : declared.holdsIndices ? "0" : "random";
        // Whatever type such bytes make up, its value is finite, and not far from 1 for a half.
        argument.range = scalar == Scalar::UInt ? "" : "48, 63";
        argument.note = "made-up members of " + declared.typeName;
    } else if (role == ContentRole::RowStarts) {
        argument.fill = formatText("{} * i", draftRowLength);
        argument.note = "where loops begin";
    } else if (role == ContentRole::Targets) {
        argument.fill = "i";
        argument.note = "indices to write at";
    } else if (role == ContentRole::Small || role == ContentRole::Sources) {
        argument.range = role == ContentRole::Small ? formatText("1, {}", largestSmallContent)
                                                    : "0, " + m_amounts.textOf(m_launch.axis(0).extent - 1);
        argument.note = role == ContentRole::Small ? "lengths or indices" : "indices to read at";
    }
    if (argument.fill == "random" && isFloating(scalar))
        argument.range = m_choices.realRange;
    if (argument.note.empty() && !argument.range.empty())
        argument.note = "its range was found by trial";
    argument.isGuess = !argument.note.empty();

    // A list that is filled through an atomic counter comes out in any order.
    for (const IndexedAccess* access : accesses) {
        for (const std::size_t symbol : access->writes ? access->position.front().symbols() : std::set<std::size_t>()) {
            const IndexSymbol& ticket = m_kernel.model.symbols[symbol];
            if (ticket.kind == IndexSymbol::Kind::Loaded && m_ranges.contentRole(ticket.index) == ContentRole::Tickets)
                argument.record = static_cast<std::uint64_t>(
                    std::max<std::int64_t>(access->position.front().coefficient({symbol}) /
                                               static_cast<std::int64_t>(contentType(declared).bytes()),
                                           1));
        }
    }
}

void DraftMemory::describeImage(std::size_t index, ProblemDraft::Argument& argument)
{
    const ArgumentFacts& declared = argument.declared;
    const Scalar pixel = declared.accessedAs.value_or(ElementType{Scalar::Float}).scalar;
    argument.type = pixel == Scalar::UInt   ? "unsigned_int8"
                    : pixel == Scalar::Int  ? "signed_int8"
                    : pixel == Scalar::Half ? "half_float"
                                            : "float";
    argument.fill = declared.read || declared.readOnly ? "random" : "0";
    if (argument.fill == "random" && isFloating(pixel) && !m_choices.realRange.empty()) {
        argument.range = m_choices.realRange;
        argument.note = "its range was found by trial";
        argument.isGuess = true;
    }
    const std::vector<std::string> keys = imageSizeKeys(declared.typeName);
    const std::size_t sides = keys.size();
    std::vector<std::string> texts;
    double pixels = 1;
    for (std::size_t side = 0; side < sides; ++side) {
        Amount size;
        for (const IndexedAccess* access : accessesOf(index)) {
            if (side >= access->position.size())
                continue;
            // A sampler mostly takes care of the edges, but every write must land inside.
            const Amount reach = m_ranges.of(access->position[side]).high + 1;
            size =
                m_amounts.greater(size, (access->writes || m_choices.shifted.contains(index)) && !m_choices.trustsGuards
                                            ? reach
                                            : m_amounts.leading(reach));
        }
        for (std::size_t axis = 0; axis < 3; ++axis)
            size = m_launch.axis(axis).isFree ? m_amounts.with(size, m_launch.axis(axis).local, 1) : size;
        noteGrowthWithGroup(size);
        const bool isKnown = m_amounts.valueOf(size) > 1 || (declared.written && m_kernel.model.complete && size == 1);
        const bool followsLaunch =
            side < m_kernel.facts.dimensions && keys[side] != "layers" && (m_kernel.facts.dimensions > 1 || sides == 1);
        if (!isKnown)
            size = followsLaunch ? m_launch.axis(side).extent : Amount(side == 2 || keys[side] == "layers" ? 4 : 1024);
        size = size * (declared.written ? growthOf(index) : 1);
        const std::int64_t most = declared.typeName == "image1d_buffer_t" ? 8 * leastImageSide
                                  : sides == 3                            ? leastVolumeSide
                                                                          : leastImageSide;
        m_fits = m_fits && m_amounts.valueOf(size) <= most;
        pixels *= static_cast<double>(m_amounts.valueOf(size));
        texts.push_back(m_amounts.textOf(size));
    }
    m_bytes += pixels * (isFloating(pixel) ? 16 : 4);
    argument.value = join(texts, ", ");
}

void DraftMemory::describeLocal(std::size_t index, ProblemDraft::Argument& argument)
{
    const ArgumentFacts& declared = argument.declared;
    std::vector<Amount> ends = reachOf(index);
    const bool followsGroup = std::ranges::any_of(accessesOf(index), [&](const IndexedAccess* access) {
        return access->position.front().factorOf(IndexModel::launchSymbol(IndexSymbol::Kind::LocalId, 0)) != 0;
    });
    const auto itemBytes = static_cast<std::int64_t>(declared.accessedAs   ? declared.accessedAs->bytes()
                                                     : declared.bytes != 0 ? declared.bytes
                                                                           : 4);
    if (ends.empty()) {
        argument.value = formatText("{} * lws_x * lws_y * lws_z", itemBytes * growthOf(index));
        return;
    }
    if (!followsGroup || !m_kernel.model.complete)
        ends.push_back(m_launch.axis(0).local * m_launch.axis(1).local * m_launch.axis(2).local * itemBytes);
    const Amount bytes = m_amounts.greatest(ends) * growthOf(index);
    m_fits = m_fits && m_amounts.valueOf(bytes) <= leastLocalBytes;
    argument.value = m_amounts.textOf(bytes);
}

} // namespace ndtune
