#pragma once

#include "engine/base/size3.h"

#include <optional>
#include <string>
#include <string_view>

namespace ndtune {

/// The sizes of a launch, as the program gave them.
struct Geometry {
    unsigned dimensions = 1;
    Size3 gws{1, 1, 1};
    Size3 offset{};
    Size3 lws = driverChoice;

    auto operator<=>(const Geometry&) const = default;
};

/// Names a built program in a key. Tables hold these, so the way they are made must never change.
class ProgramTag {
public:
    /// `codeHash` is the contentHash of the source without its inert text, of the IL, or of the binary where that is
    /// all there is.
    ProgramTag(bool fromBinary, std::string_view codeHash, std::string_view options);
    static std::optional<ProgramTag> parse(std::string_view text);

    /// "s" or "b", four hexadecimal digits for the options, and eight for the code with its options.
    const std::string& text() const { return m_text; }
    bool fromBinary() const { return m_text.front() == 'b'; }

    /// Whether one may be a binary that was built from the other, as far as the options tell.
    bool mayBeSameProgram(const ProgramTag& other) const;

private:
    explicit ProgramTag(std::string_view text) : m_text(text) {}

    std::string m_text;
};

/// "blur_1920x1080_at0x8_by16x8_s1a2b3c4d5e6f"; the offset and the local size appear only where the program gave
/// them. It is also the name of the problem file.
std::string launchConfigId(const std::string& kernel, const Geometry& geometry, const ProgramTag& program);

/// Names all launches of the kernel that have about as many work-items: "blur_upto4096_s1a2b3c4d5e6f".
std::string similarSizesConfigId(const std::string& kernel, const Geometry& geometry, const ProgramTag& program);

/// The keys of the launch's kernel at every size, as a SizeRule has them: "blur_*_by*_s1a2b3c4d5e6f_g76_MP12". Launches
/// that leave the local size to the driver have another pattern than those that give one.
std::string launchKeyPattern(const std::string& kernel, const Size3& lws, std::string_view key);

/// A captured launch's table key, taken apart.
struct LaunchKey {
    std::string withoutProgram;
    ProgramTag program;
};
std::optional<LaunchKey> parseLaunchKey(std::string_view key);

} // namespace ndtune
