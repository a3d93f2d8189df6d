#include "engine/capture/programoutput.h"

#include "engine/base/format.h"
#include "engine/base/text.h"

#include <algorithm>

namespace ndtune {

namespace {

/// With more differences than this a stream counts as different throughout, which bounds the memory.
constexpr std::size_t maxDifferences = 10'000;

std::vector<std::string_view> outputWords(std::string_view line)
{
    auto words = split(line, " \t,;=");
    std::erase(words, "");
    return words;
}

} // namespace

void OutputStream::add(std::string_view bytes)
{
    const std::string_view kept = bytes.substr(0, keptBytes - m_start.size());
    m_start += kept;
    m_rest.add(bytes.substr(kept.size()));
}

OutputCheck::Differences OutputCheck::compare(const OutputStream& reference, const OutputStream& other)
{
    const Differences throughout{{{all, all}, "its content differs"}};
    if (reference.hashOfRest() != other.hashOfRest())
        return throughout;
    if (reference.start() == other.start())
        return {};
    if (reference.start().find('\0') != std::string::npos)
        return throughout;
    const auto expectedLines = splitLines(reference.start());
    const auto lines = splitLines(other.start());
    if (lines.size() != expectedLines.size())
        return {{{all, all}, formatText("{} lines in place of {}", lines.size(), expectedLines.size())}};

    Differences differences;
    for (std::size_t line = 0; line < lines.size(); ++line) {
        if (lines[line] == expectedLines[line])
            continue;
        const auto add = [&](std::size_t word, std::string_view got, std::string_view expected) {
            differences[{line, word}] =
                formatText("line {} has {} in place of {}", line + 1, inQuotes(got), inQuotes(expected));
        };
        const auto expected = outputWords(expectedLines[line]);
        const auto words = outputWords(lines[line]);
        if (words.size() != expected.size())
            add(all, lines[line], expectedLines[line]);
        for (std::size_t word = 0; word < words.size() && words.size() == expected.size(); ++word) {
            if (words[word] != expected[word])
                add(word, words[word], expected[word]);
        }
        if (differences.size() > maxDifferences)
            return {{{all, all}, differences.begin()->second}};
    }
    return differences.empty() ? throughout : differences;
}

bool OutputCheck::Stream::varies(const Place& place) const
{
    return varying.contains({all, all}) || varying.contains({place.first, all}) || varying.contains(place);
}

bool OutputCheck::Stream::couldShowMistake() const
{
    if (varying.empty())
        return !reference.start().empty();
    // Beside words that vary, such as times, the rest may be only their labels.
    const auto lines = splitLines(reference.start());
    for (std::size_t line = 0; line < lines.size(); ++line) {
        const auto words = outputWords(lines[line]);
        for (std::size_t word = 0; word < words.size(); ++word) {
            if (!varies({line, word}) && words[word].find_first_of("0123456789") != std::string_view::npos)
                return true;
        }
    }
    return false;
}

void OutputCheck::addWithoutTable(const ProgramOutput& output)
{
    for (std::size_t index = 0; index < output.size(); ++index) {
        if (index == m_streams.size())
            m_streams.push_back({output[index]});
        for (const auto& [place, how] : compare(m_streams[index].reference, output[index]))
            m_streams[index].varying.insert(place);
    }
}

void OutputCheck::addUnusualRun(const ProgramOutput& output)
{
    for (std::size_t index = 0; index < output.size(); ++index) {
        for (const auto& [place, how] : compare(m_streams.at(index).reference, output[index])) {
            if (place.first != all)
                m_streams[index].varying.insert(place);
        }
    }
}

void OutputCheck::addWithTable(const ProgramOutput& output)
{
    m_hasRunWithTable = true;
    for (std::size_t index = 0; index < output.size(); ++index)
        m_streams.at(index).withTable.merge(compare(m_streams.at(index).reference, output[index]));
}

void OutputCheck::forgetRunsWithTable()
{
    m_hasRunWithTable = false;
    for (Stream& stream : m_streams)
        stream.withTable.clear();
}

std::optional<std::string> OutputCheck::difference() const
{
    for (const Stream& stream : m_streams) {
        for (const auto& [place, how] : stream.withTable) {
            if (!stream.varies(place))
                return stream.reference.name() + ": " + how;
        }
    }
    return std::nullopt;
}

std::optional<bool> OutputCheck::isSame() const
{
    if (difference())
        return false;
    return m_hasRunWithTable && std::ranges::any_of(m_streams, &Stream::couldShowMistake) ? std::optional(true)
                                                                                          : std::nullopt;
}

std::vector<std::string> OutputCheck::limits() const
{
    std::vector<std::string> sentences;
    for (const Stream& stream : m_streams) {
        if (stream.varying.empty())
            continue;
        const std::size_t count = stream.varying.size();
        sentences.push_back(formatText(
            "the program differs from itself: without the table, {} changes from run to run{}", stream.reference.name(),
            stream.varying.contains({all, all})
                ? ", so it is not compared"
                : formatText(" in {} {}, the first on line {}; the rest is compared", count,
                             count == 1 ? "place" : "places", stream.varying.begin()->first + 1)));
    }
    if (!m_streams.empty() && std::ranges::none_of(m_streams, &Stream::couldShowMistake))
        sentences.emplace_back("the program has no output that could show a wrong result; name a file that it writes "
                               "with --check");
    return sentences;
}

} // namespace ndtune
