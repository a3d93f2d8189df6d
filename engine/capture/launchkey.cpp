#include "engine/capture/launchkey.h"

#include "engine/base/figuretext.h"
#include "engine/base/hash.h"
#include "engine/base/text.h"
#include "engine/table/keyparts.h"

#include <algorithm>
#include <bit>

namespace ndtune {

namespace {

constexpr std::size_t optionDigits = 4;
constexpr std::size_t codeDigits = 8;

std::string singleSpaced(std::string_view options)
{
    std::vector<std::string> words;
    for (const std::string_view word : split(options, " \t\r\n")) {
        if (!word.empty())
            words.emplace_back(word);
    }
    return join(words, " ");
}

/// A kernel's name as part of a file's name. Generated kernels can have very long ones.
std::string shortName(const std::string& kernel)
{
    constexpr std::size_t maxLength = 64;
    if (isIdentifier(kernel) && kernel.size() <= maxLength)
        return kernel;
    std::string name = "k" + kernel.substr(0, maxLength);
    std::ranges::replace_if(name, [](char c) { return !isIdentifier(std::string{'_', c}); }, '_');
    return name + "_" + contentHash(kernel).substr(0, codeDigits);
}

} // namespace

ProgramTag::ProgramTag(bool fromBinary, std::string_view codeHash, std::string_view options)
{
    const std::string words = singleSpaced(options);
    m_text = (fromBinary ? "b" : "s") + contentHash(words).substr(0, optionDigits) +
             contentHash(std::string(codeHash) + words).substr(0, codeDigits);
}

std::optional<ProgramTag> ProgramTag::parse(std::string_view text)
{
    if (text.size() != 1 + optionDigits + codeDigits || (text[0] != 's' && text[0] != 'b') ||
        text.find_first_not_of("0123456789abcdef", 1) != std::string_view::npos)
        return std::nullopt;
    return ProgramTag(text);
}

bool ProgramTag::mayBeSameProgram(const ProgramTag& other) const
{
    if (!fromBinary() && !other.fromBinary())
        return m_text == other.m_text;
    // A binary needs no options, so some programs repeat them and some do not.
    const auto options = [](const ProgramTag& tag) { return tag.m_text.substr(1, optionDigits); };
    const auto isBare = [&](const ProgramTag& tag) {
        return tag.fromBinary() && contentHash("").starts_with(options(tag));
    };
    return options(*this) == options(other) || isBare(*this) || isBare(other);
}

std::string launchConfigId(const std::string& kernel, const Geometry& geometry, const ProgramTag& program)
{
    std::string id = shortName(kernel) + "_" + sizeText(geometry.gws, geometry.dimensions);
    if (geometry.offset != Size3{})
        id += "_at" + sizeText(geometry.offset, geometry.dimensions);
    if (geometry.lws != driverChoice)
        id += "_by" + sizeText(geometry.lws, geometry.dimensions);
    return id + "_" + program.text();
}

std::string similarSizesConfigId(const std::string& kernel, const Geometry& geometry, const ProgramTag& program)
{
    constexpr std::uint64_t largestPower = std::uint64_t{1} << 63;
    return shortName(kernel) + "_upto" + std::to_string(std::bit_ceil(std::min(volume(geometry.gws), largestPower))) +
           (geometry.lws != driverChoice ? "_by_" : "_") + program.text();
}

std::string launchKeyPattern(const std::string& kernel, const Size3& lws, std::string_view key)
{
    const std::size_t tag = splitEnding(key).configId.rfind('_');
    return shortName(kernel) + (lws != driverChoice ? "_*_by*" : "_*") +
           std::string(key.substr(std::min(tag, key.size())));
}

std::optional<LaunchKey> parseLaunchKey(std::string_view key)
{
    const std::string_view configId = splitEnding(key).configId;
    const std::size_t cut = configId.rfind('_');
    const auto program = cut == std::string_view::npos ? std::nullopt : ProgramTag::parse(configId.substr(cut + 1));
    if (!program)
        return std::nullopt;
    return LaunchKey{std::string(key.substr(0, cut)).append(key.substr(configId.size())), *program};
}

} // namespace ndtune
