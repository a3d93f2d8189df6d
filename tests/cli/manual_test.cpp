#include "engine/base/files.h"
#include "engine/base/installation.h"
#include "engine/base/text.h"
#include "tests/support/expect.h"
#include "tests/support/paths.h"
#include "tests/support/program.h"

#include <filesystem>
#include <set>

namespace ndtune::test {
namespace {

namespace fs = std::filesystem;

using Names = std::set<std::string>;

std::string contentOf(const std::string& path)
{
    return readFile(path, 1 << 20);
}

void addOptions(std::string_view text, Names& options)
{
    for (const auto word : split(text, " ,\n\"[]'")) {
        if (word.starts_with("--") && word.size() > 2)
            options.emplace(word.substr(0, word.find_first_not_of("abcdefghijklmnopqrstuvwxyz-")));
    }
}

/// The options of a command and of those below it.
void addOptionsOf(const std::vector<std::string>& command, Names& options)
{
    auto arguments = command;
    arguments.emplace_back("--help");
    const std::string help = runNdtune(arguments).out;
    addOptions(help, options);
    bool listing = false;
    for (const auto line : splitLines(help)) {
        listing = lowerCase(line) == "subcommands:" || (listing && !line.empty());
        if (listing && line.starts_with("  ") && !line.starts_with("   ")) {
            arguments.back() = split(trimmed(line), " ").front();
            addOptionsOf(arguments, options);
        }
    }
}

/// What the shell offers for the last word.
std::string completionsOf(const std::string& words)
{
    const char* script =
        R"(. "$1"; COMP_WORDS=("$2" $3); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _ndtune "$2"; echo "${COMPREPLY[*]}")";
    return runProgram({"/bin/bash", "-c", script, "bash", sourcePath("packaging/completion/ndtune"),
                       installedPath("bin/ndtune"), words})
        .out;
}

TEST(Manual, TheManPageHasTheRealOptions)
{
    Names real;
    addOptionsOf({}, real);
    ASSERT_TRUE(real.contains("--whole-cell"));
    std::string page = contentOf(sourcePath("packaging/man/ndtune.1"));
    std::erase(page, '\\');
    Names described;
    addOptions(page, described);
    EXPECT_EQ(described, real);
}

TEST(Manual, TheShellCompletesCommandsOptionsChoicesAndKernels)
{
    EXPECT_EQ(completionsOf("table ret"), "retarget\n");
    EXPECT_EQ(completionsOf("tune --max-l"), "--max-launches\n");
    EXPECT_EQ(completionsOf("table convert a --to acl-"), "acl-header acl-wbsm\n");
    EXPECT_EQ(completionsOf("tune --retune sobel3"), "sobel3x3\n");
}

/// A page without its blocks of code.
std::string proseOf(const std::string& path)
{
    const std::string page = contentOf(path);
    std::string prose;
    bool inCode = false;
    for (const auto line : splitLines(page)) {
        inCode = inCode != trimmed(line).starts_with("```");
        prose.append(inCode ? "" : line).push_back('\n');
    }
    return prose;
}

/// The anchors that Markdown gives a page's headings.
Names anchorsOf(const std::string& page)
{
    Names anchors;
    for (const auto line : splitLines(page)) {
        if (!line.starts_with('#'))
            continue;
        std::string anchor;
        for (const char c : lowerCase(trimmed(line.substr(std::min(line.find(' '), line.size()))))) {
            if (c == ' ' || c == '-' || isIdentifier(std::string{'_', c}))
                anchor += c == ' ' ? '-' : c;
        }
        anchors.insert(anchor);
    }
    return anchors;
}

TEST(Manual, EveryLinkResolvesAndEveryPageIsLinked)
{
    std::vector<fs::path> pages{sourcePath("README.md")};
    for (const auto& entry : fs::directory_iterator(sourcePath("resources/manual"))) {
        if (entry.path().extension() == ".md")
            pages.push_back(entry.path());
    }
    Names linked{"README.md"};
    for (const fs::path& page : pages) {
        const std::string text = proseOf(page);
        for (auto at = text.find("]("); at != std::string::npos; at = text.find("](", at + 1)) {
            const std::string link = text.substr(at + 2, text.find(')', at) - at - 2);
            if (link.starts_with("http"))
                continue;
            const auto parts = split(link, "#");
            const fs::path target = parts[0].empty() ? page : page.parent_path() / parts[0];
            ASSERT_TRUE(fs::exists(target)) << page << " links to " << link;
            EXPECT_TRUE(parts.size() == 1 || anchorsOf(proseOf(target)).contains(std::string(parts[1])))
                << page << " links to " << link;
            linked.insert(target.filename());
        }
    }
    for (const fs::path& page : pages)
        EXPECT_TRUE(linked.contains(page.filename())) << "nothing links to " << page;
}

} // namespace
} // namespace ndtune::test
