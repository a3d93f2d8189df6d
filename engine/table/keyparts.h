#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace ndtune {

/// A key's ending, "_g76_MP12". The views point into the key.
struct KeyEnding {
    std::string_view configId; ///< the whole key where it has no ending, as before ACL 19.08
    std::string_view target;
    std::optional<std::uint64_t> computeUnits; ///< absent without an ending

    /// "g76_MP12", or empty.
    std::string device() const;
};

KeyEnding splitEnding(std::string_view key);

/// What a key seems to say, to sort, filter and group by. Only the whole key identifies a row.
struct KeyParts {
    KeyEnding ending;
    std::string kernel;     ///< the words that are none of the below, so with a pipeline's stage
    std::string dataType;   ///< in lower case
    std::string layout;     ///< "nchw" or "nhwc"
    std::string dimensions; ///< "1920x1080"
};

KeyParts splitKey(std::string_view key);

} // namespace ndtune
