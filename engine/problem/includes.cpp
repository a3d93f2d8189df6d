#include "engine/problem/includes.h"

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/format.h"
#include "engine/base/hash.h"
#include "engine/base/text.h"

#include <algorithm>
#include <filesystem>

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
        } else if (!inComment && rest.starts_with('"')) {
            for (++at; at < line.size() && line[at] != '"'; ++at)
                at += line[at] == '\\' ? 1U : 0U;
        }
    }
    return inComment;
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
        const auto lines = splitLines(source);
        const auto isOnce = [](std::string_view line) { return trimmed(line) == "#pragma once"; };
        const bool once = std::ranges::any_of(lines, isOnce);
        if (once)
            m_text += formatText("#ifndef ONCE_{0}\n#define ONCE_{0}\n", contentHash(source));
        m_open.push_back(fs::path(path).lexically_normal());
        markLine(1);
        bool inComment = false;
        bool includedAny = false;
        for (std::size_t index = 0; index < lines.size(); ++index) {
            const auto line = trimmed(lines[index]);
            const auto directive = !inComment && line.starts_with('#') ? trimmed(line.substr(1)) : std::string_view();
            inComment = endsInComment(line, inComment);
            const bool included = !inComment && directive.starts_with("include") &&
                                  include(path, index + 1, trimmed(directive.substr(7)));
            if (!included)
                m_text.append(isOnce(line) ? "" : lines[index]).push_back('\n');
            includedAny = includedAny || included;
            // A branch that the compiler skips takes its #line directives with it.
            const bool endsBranch = directive.starts_with("el") || directive.starts_with("endif");
            if (included || (includedAny && endsBranch && !inComment && !line.ends_with('\\')))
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

    bool include(const std::string& from, std::size_t line, std::string_view operand)
    {
        const auto end = operand.starts_with('"')   ? operand.find('"', 1)
                         : operand.starts_with('<') ? operand.find('>')
                                                    : operand.npos;
        if (end == std::string_view::npos)
            return false;
        const std::string name(operand.substr(1, end - 1));
        std::vector<std::string> candidates{pathBeside(from, name)};
        for (const auto& folder : m_includeFolders)
            candidates.push_back(fs::path(folder) / name);
        const auto found = std::ranges::find_if(candidates, [&](const std::string& path) { return m_files.has(path); });
        if (found == candidates.end())
            return false;
        if (m_open.size() > maxIncludeDepth)
            throw InputError(from, line, formatText("includes nest deeper than the limit of {}", maxIncludeDepth));
        if (m_text.size() > maxSourceBytes)
            throw InputError(from, line,
                             "with its includes the source passes the limit of " + formatBytes(maxSourceBytes));
        // A file that includes itself can only be guarded, and so is empty the second time.
        if (std::ranges::count(m_open, fs::path(*found).lexically_normal()) == 0)
            expand(*found);
        return true;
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
