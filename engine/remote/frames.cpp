#include "engine/remote/frames.h"

#include "engine/base/format.h"
#include "engine/base/hash.h"
#include "engine/base/installation.h"
#include "engine/base/text.h"

#include <bit>
#include <cstring>
#include <utility>

namespace ndtune {

namespace {

static_assert(std::endian::native == std::endian::little,
              "lengths, faults and buffers travel in the host's byte order");

constexpr std::string_view messageMark = "\x1eNDm";
constexpr std::string_view faultMark = "\x1eNDf";
constexpr std::size_t hashBytes = 8;
constexpr std::size_t headerBytes = messageMark.size() + sizeof(std::uint64_t) + hashBytes;
constexpr std::uint64_t maxPayloadBytes = 64ULL << 30;
constexpr std::size_t maxStrayLineBytes = 4096;

} // namespace

std::string greeting()
{
    return formatText("{}{}, version {}\n", greetingStart, protocolVersion, version());
}

std::string frame(std::string_view payload)
{
    const auto length = std::bit_cast<std::array<char, 8>>(std::uint64_t{payload.size()});
    std::string bytes(messageMark);
    bytes.reserve(headerBytes + payload.size() + 1);
    bytes.append(length.data(), length.size())
        .append(contentHash(payload), 0, hashBytes)
        .append(payload)
        .push_back('\n');
    return bytes;
}

FaultFrame frame(const message::Fault& fault)
{
    FaultFrame bytes{};
    std::memcpy(bytes.data(), faultMark.data(), faultMark.size());
    std::memcpy(bytes.data() + faultMark.size(), &fault, sizeof(fault));
    bytes.back() = '\n';
    return bytes;
}

void FrameDecoder::feed(std::string_view bytes)
{
    m_bytes.erase(0, std::exchange(m_used, 0));
    m_bytes += bytes;
}

/// False while the last one is incomplete.
bool FrameDecoder::skipStrayLines()
{
    for (;;) {
        const auto rest = std::string_view(m_bytes).substr(m_used, maxStrayLineBytes);
        const auto end = rest.find_first_of(std::string{'\n', messageMark.front()});
        if (end == std::string_view::npos)
            return rest.size() == maxStrayLineBytes;
        if (rest[end] != '\n')
            return true;
        m_strayLines.emplace_back(rest.substr(0, end));
        m_used += end + 1;
    }
}

std::optional<FrameDecoder::Frame> FrameDecoder::next()
{
    if (!skipStrayLines())
        return std::nullopt;
    const auto rest = std::string_view(m_bytes).substr(m_used);
    const auto mark = rest.substr(0, messageMark.size());
    if (!messageMark.starts_with(mark) && !faultMark.starts_with(mark))
        throw Error(inQuotes(rest.substr(0, 60)) + " where a message should start");
    if (mark == faultMark && rest.size() >= sizeof(FaultFrame)) {
        message::Fault fault;
        std::memcpy(&fault, &rest[mark.size()], sizeof(fault));
        m_used += sizeof(FaultFrame);
        return fault;
    }
    if (mark != messageMark || rest.size() < headerBytes)
        return std::nullopt;
    std::uint64_t length = 0;
    std::memcpy(&length, &rest[mark.size()], sizeof(length));
    if (length > maxPayloadBytes)
        throw Error("a message longer than the limit of " + formatBytes(maxPayloadBytes));
    if (rest.size() - headerBytes <= length)
        return std::nullopt;
    const auto payload = rest.substr(headerBytes, length);
    if (!contentHash(payload).starts_with(rest.substr(headerBytes - hashBytes, hashBytes)))
        throw Error("a damaged message");
    m_used += headerBytes + length + 1;
    return std::string(payload);
}

} // namespace ndtune
