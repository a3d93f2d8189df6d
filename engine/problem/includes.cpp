#include "engine/problem/includes.h"

#include "engine/analysis/kernelsource.h"
#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/format.h"
#include "engine/base/hash.h"
#include "engine/base/text.h"
#include "engine/problem/includemacros.h"
#include "engine/problem/sourcelines.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>
#include <utility>

namespace ndtune {

namespace {

namespace fs = std::filesystem;

constexpr std::size_t maxIncludeDepth = 32;

bool isPragmaOnce(std::string_view directive)
{
    return directive.starts_with("pragma") && trimmed(directive.substr(6, directive.find('/') - 6)) == "once";
}

/// The lines of a source. Those that only wrap it for a C++ program to include, as CLBlast's do, become blank.
std::vector<std::string_view> linesOf(std::string_view source)
{
    // DOS ends a file with 0x1a.
    auto lines = splitLines(source.substr(0, source.find_last_not_of('\x1a') + 1));
    for (auto& line : lines) {
        if (trimmed(line) == "R\"(" || trimmed(line) == ")\"")
            line = "";
    }
    return lines;
}

/// The macro of an #ifndef and a #define that guard the whole file, or nothing.
std::string_view guardOf(const std::vector<std::string_view>& lines)
{
    const std::vector<std::size_t> code = codeLines(lines);
    if (code.size() < 3)
        return "";
    const auto directiveAt = [&](std::size_t at) { return firstWord(directiveOf(lines[code[at]], false)); };
    const auto [test, tested] = directiveAt(0);
    const auto [second, defined] = directiveAt(1);
    const std::string_view guard = firstWord(defined).first;
    std::string condition(tested.substr(0, tested.find('/')));
    std::erase_if(condition, [](char c) { return c == ' ' || c == '\t' || c == '(' || c == ')'; });
    if (second != "define" ||
        std::string(test) + condition != (test == "if" ? "if!defined" : "ifndef") + std::string(guard))
        return "";
    int depth = 0;
    for (std::size_t at = 0; at < code.size(); ++at) {
        const std::string_view word = directiveAt(at).first;
        depth += word.starts_with("if") ? 1 : word == "endif" ? -1 : 0;
        if ((depth == 0) != (at + 1 == code.size()) || (depth == 1 && word.starts_with("el")))
            return "";
    }
    return guard;
}

bool isIncludeByMacro(std::string_view directive)
{
    const auto [word, operand] = firstWord(directive);
    return word == "include" && isIdentifier(firstWord(operand).first);
}

/// With its includes a source is too long.
struct TooMuchSource : InputError {
    using InputError::InputError;
};

class Expander {
public:
    Expander(const std::string& folder, const std::vector<std::string>& includeFolders, FileStore& files,
             bool followsGuards, IncludeMacros* macros)
        : m_folder(fs::path(folder).lexically_normal()), m_includeFolders(includeFolders), m_files(files),
          m_followsGuards(followsGuards), m_macros(macros)
    {
    }

    std::string take() { return std::move(m_text); }

    void expand(const std::string& path)
    {
        const std::string source = decodeText(*m_files.read(path, maxSourceBytes).bytes, path);
        const auto lines = linesOf(source);
        const auto isOnce = [](std::string_view line) { return isPragmaOnce(directiveOf(line, false)); };
        const bool once = std::ranges::any_of(lines, isOnce);
        if (once)
            m_text += formatText("#ifndef ONCE_{0}\n#define ONCE_{0}\n", contentHash(source));
        m_open.push_back(fs::path(path).lexically_normal());
        const std::string_view guard = m_followsGuards ? guardOf(lines) : "";
        if (m_followsGuards && (once || !guard.empty()))
            m_read.back().emplace(m_open.back(), guard);
        const std::size_t outerBranches = m_read.size();
        bool passesGuard = !guard.empty();
        markLine(1);
        bool inComment = false;
        bool includedAny = false;
        for (std::size_t index = 0; index < lines.size(); ++index) {
            const auto line = trimmed(lines[index]);
            const bool startsInComment = inComment;
            const auto directive = directiveOf(line, inComment);
            inComment = endsInComment(line, inComment);
            if (m_followsGuards && !(directive.starts_with("if") && std::exchange(passesGuard, false)))
                followBranches(directive, outerBranches);
            const auto found =
                directive.starts_with("include") ? locate(path, trimmed(directive.substr(7))) : std::nullopt;
            const bool included = found.has_value();
            if (m_macros != nullptr && !startsInComment && !inComment && isIncludeByMacro(directive)) {
                includeByMacro(path, index + 1, trimmed(directive.substr(7)));
                includedAny = true;
            } else if (!included && !isPragmaOnce(directive)) {
                if (m_macros != nullptr && !startsInComment && firstWord(directive).first == "define")
                    includedAny = noteDefinition(lines, index) || includedAny;
                m_text.append(lines[index]).push_back('\n');
            } else {
                // The line goes, but not the ends of the comments that reach beyond it.
                m_text += startsInComment ? (included ? "*/\n" : "*/") : "";
                if (included)
                    include(path, index + 1, *found);
                if (included && inComment)
                    markLine(index + 1);
                m_text += inComment ? "/*\n" : included ? "" : "\n";
            }
            includedAny = includedAny || included;
            // A branch that the compiler skips takes its #line directives with it.
            const bool endsBranch = directive.starts_with("el") || directive.starts_with("endif");
            if (!inComment && (included || (includedAny && endsBranch && !line.ends_with('\\'))))
                markLine(index + 2);
        }
        m_open.pop_back();
        if (once)
            m_text += "#endif\n";
    }

private:
    /// Forgets the headers of a branch where it ends, since the compiler may have skipped it.
    void followBranches(std::string_view directive, std::size_t outerBranches)
    {
        const auto [word, rest] = firstWord(directive);
        if ((word == "endif" || word.starts_with("el")) && m_read.size() > outerBranches)
            m_read.pop_back();
        if (word.starts_with("if") || word.starts_with("el"))
            m_read.emplace_back();
        for (std::size_t branch = 0; word == "undef" && branch < m_read.size(); ++branch)
            std::erase_if(m_read[branch],
                          [name = firstWord(rest).first](const auto& header) { return header.second == name; });
    }

    /// Gives true where it has added lines.
    bool noteDefinition(const std::vector<std::string_view>& lines, std::size_t first)
    {
        std::string definition(firstWord(directiveOf(lines[first], false)).second);
        for (std::size_t next = first + 1; definition.ends_with('\\') && next < lines.size(); ++next) {
            definition.pop_back();
            definition += trimmed(lines[next]);
        }
        const std::string marker = m_macros->define(definition);
        m_text += marker;
        if (!marker.empty())
            markLine(first + 1);
        return !marker.empty();
    }

    /// Writes out each file that the operand may name, in a branch of its own. Any other is left to the compiler.
    void includeByMacro(const std::string& from, std::size_t line, std::string_view operand)
    {
        m_text += "#if 0\n";
        for (const auto& [condition, spelt] : m_macros->spellings(operand)) {
            if (const auto found = locate(from, spelt)) {
                m_text += "#elif " + condition + "\n";
                m_read.emplace_back();
                include(from, line, *found);
                m_read.pop_back();
            }
        }
        m_text += "#else\n";
        markLine(line);
        m_text.append("#include ").append(operand).append("\n#endif\n");
        markLine(line + 1);
    }

    void markLine(std::size_t line)
    {
        const fs::path relative = m_folder.empty() ? m_open.back() : m_open.back().lexically_proximate(m_folder);
        std::string name = relative;
        std::ranges::replace_if(
            name, [](char c) { return c == '"' || c == '\\' || static_cast<unsigned char>(c) < ' '; }, '_');
        m_text += formatText("#line {} \"{}\"\n", line, name);
    }

    std::optional<std::string> locate(const std::string& from, std::string_view operand) const
    {
        const auto end = operand.starts_with('"')   ? operand.find('"', 1)
                         : operand.starts_with('<') ? operand.find('>')
                                                    : operand.npos;
        if (end == std::string_view::npos)
            return std::nullopt;
        std::string name(operand.substr(1, end - 1));
        // Windows compilers take either between folders.
        std::ranges::replace(name, '\\', '/');
        std::vector<std::string> candidates{pathBeside(from, name)};
        for (const auto& folder : m_includeFolders)
            candidates.push_back(fs::path(folder) / name);
        const auto found = std::ranges::find_if(candidates, [&](const std::string& path) { return m_files.has(path); });
        return found == candidates.end() ? std::nullopt : std::optional(*found);
    }

    void include(const std::string& from, std::size_t line, const std::string& path)
    {
        if (m_open.size() > maxIncludeDepth)
            throw InputError(from, line, formatText("includes nest deeper than the limit of {}", maxIncludeDepth));
        // A file that includes itself can only be guarded, and so is empty the second time.
        const fs::path normal = fs::path(path).lexically_normal();
        const auto holdsIt = [&](const auto& headers) { return headers.contains(normal); };
        if (std::ranges::count(m_open, normal) == 0 && std::ranges::none_of(m_read, holdsIt))
            expand(path);
        if (m_text.size() > maxSourceBytes)
            throw TooMuchSource(from, line,
                                "with its includes the source passes the limit of " + formatBytes(maxSourceBytes));
    }

    fs::path m_folder;
    const std::vector<std::string>& m_includeFolders;
    FileStore& m_files;
    bool m_followsGuards;
    IncludeMacros* m_macros; ///< null where an include by macro stays as it is
    /// For each open branch of an #if, the guarded headers that it has read, with their guards.
    std::vector<std::map<fs::path, std::string>> m_read{1};
    std::vector<fs::path> m_open;
    std::string m_text;
};

/// Tables hold hashes of the text with every include written out, so that text stays wherever it is possible.
template <typename Expand>
std::string followingGuardsIfNeeded(const Expand& expand)
{
    try {
        return expand(false);
    } catch (const TooMuchSource&) {
        return expand(true);
    }
}

} // namespace

std::string expandIncludes(const std::string& path, const std::string& folder,
                           const std::vector<std::string>& includeFolders, FileStore& files)
{
    return followingGuardsIfNeeded([&](bool followsGuards) {
        Expander expander(folder, includeFolders, files, followsGuards, nullptr);
        expander.expand(path);
        return expander.take();
    });
}

bool hasIncludeByMacro(std::string_view text)
{
    return std::ranges::any_of(splitLines(text),
                               [](std::string_view line) { return isIncludeByMacro(directiveOf(line, false)); });
}

std::string expandIncludesByMacro(const std::string& path, const std::string& folder,
                                  const std::vector<std::string>& includeFolders, FileStore& files,
                                  std::string_view options)
{
    std::set<std::string> marked;
    const auto expand = [&](bool followsGuards) {
        IncludeMacros macros(options, marked);
        Expander expander(folder, includeFolders, files, followsGuards, &macros);
        expander.expand(path);
        return expander.take();
    };
    // The first reading finds the macros that need markers, and the second writes those.
    followingGuardsIfNeeded(expand);
    return followingGuardsIfNeeded(expand);
}

std::vector<std::string> includeFoldersIn(std::string_view options)
{
    std::vector<std::string> folders;
    bool folderFollows = false;
    for (const std::string& word : splitBuildOptions(options)) {
        if (folderFollows || (word.starts_with("-I") && word.size() > 2))
            folders.push_back(word.substr(folderFollows ? 0 : 2));
        folderFollows = word == "-I";
    }
    return folders;
}

} // namespace ndtune
