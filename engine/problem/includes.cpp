#include "engine/problem/includes.h"

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/format.h"
#include "engine/base/hash.h"
#include "engine/base/text.h"

#include <algorithm>
#include <filesystem>
#include <optional>

namespace ndtune {

namespace {

namespace fs = std::filesystem;

constexpr std::size_t maxIncludeDepth = 32;

/// Whether a block comment is open at the end of the line.
bool endsInComment(std::string_view line, bool inComment)
{
    for (std::size_t at = 0; at < line.size(); ++at) {
        const auto rest = line.substr(at);
        if (rest.starts_with(inComment ? "*/" : "/*")) {
            inComment = !inComment;
            ++at;
        } else if (!inComment && rest.starts_with("//")) {
            break;
        } else if (!inComment && (rest.starts_with('"') || rest.starts_with("'\"'"))) {
            for (++at; at < line.size() && line[at] != rest.front(); ++at)
                at += line[at] == '\\' ? 1U : 0U;
        }
    }
    return inComment;
}

/// What follows the line's #, or nothing. Comments may come before it.
std::string_view directiveOf(std::string_view line, bool inComment)
{
    for (line = trimmed(line); inComment || line.starts_with("/*"); inComment = false) {
        const auto end = line.find("*/", inComment ? 0 : 2);
        line = end == std::string_view::npos ? "" : trimmed(line.substr(end + 2));
    }
    return line.starts_with('#') ? trimmed(line.substr(1)) : "";
}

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

class Expander {
public:
    Expander(const std::string& folder, const std::vector<std::string>& includeFolders, FileStore& files)
        : m_folder(fs::path(folder).lexically_normal()), m_includeFolders(includeFolders), m_files(files)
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
        markLine(1);
        bool inComment = false;
        bool includedAny = false;
        for (std::size_t index = 0; index < lines.size(); ++index) {
            const auto line = trimmed(lines[index]);
            const bool startsInComment = inComment;
            const auto directive = directiveOf(line, inComment);
            inComment = endsInComment(line, inComment);
            const auto found =
                directive.starts_with("include") ? locate(path, trimmed(directive.substr(7))) : std::nullopt;
            const bool included = found.has_value();
            if (!included && !isPragmaOnce(directive)) {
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
        if (std::ranges::count(m_open, fs::path(path).lexically_normal()) == 0)
            expand(path);
        if (m_text.size() > maxSourceBytes)
            throw InputError(from, line,
                             "with its includes the source passes the limit of " + formatBytes(maxSourceBytes));
    }

    fs::path m_folder;
    const std::vector<std::string>& m_includeFolders;
    FileStore& m_files;
    std::vector<fs::path> m_open;
    std::string m_text;
};

} // namespace

std::string expandIncludes(const std::string& path, const std::string& folder,
                           const std::vector<std::string>& includeFolders, FileStore& files)
{
    Expander expander(folder, includeFolders, files);
    expander.expand(path);
    return expander.take();
}

} // namespace ndtune
