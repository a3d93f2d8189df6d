#pragma once

#include "engine/remote/messages.h"

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ndtune {

// A runner's stream starts with one line of text, which every version can read. Then both sides send frames.

inline constexpr int protocolVersion = 2;
inline constexpr std::string_view greetingStart = "ndtune-runner speaks protocol ";
/// With its line feed.
std::string greeting();

/// A mark, the length, a hash of the payload, the payload, and a line feed, without which srun would hold it back.
std::string frame(std::string_view payload);

/// A fault's frame is made without allocating.
using FaultFrame = std::array<char, 4 + sizeof(message::Fault) + 1>;
FaultFrame frame(const message::Fault& fault);

/// Cuts a stream into frames.
class FrameDecoder {
public:
    using Frame = std::variant<std::string, message::Fault>;

    void feed(std::string_view bytes);
    /// Absent until a whole frame has come. Lines of text between frames, such as a scheduler's, are set aside. Throws
    /// Error, quoting them, for other bytes that are no frame.
    std::optional<Frame> next();
    std::vector<std::string> takeStrayLines() { return std::exchange(m_strayLines, {}); }

private:
    bool skipStrayLines();

    std::vector<std::string> m_strayLines;
    std::string m_bytes;
    std::size_t m_used = 0;
};

} // namespace ndtune
