#include "engine/problem/includes.h"

#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/problem/problem.h"
#include "tests/support/expect.h"
#include "tests/support/scratch.h"

namespace ndtune::test {
namespace {

std::size_t occurrences(std::string_view text, std::string_view part)
{
    std::size_t count = 0;
    for (auto at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1))
        ++count;
    return count;
}

/// Sixteen headers, each of which includes all before it, after `main`.
std::string expandedWith(const std::string& main)
{
    FileStore files;
    std::string includes;
    for (int index = 0; index < 16; ++index) {
        const std::string body = formatText("{}int f{}; // {}\n", includes, index, std::string(22'000, '-'));
        files.add(formatText("h{}.h", index),
                  index % 3 == 0   ? "#pragma once\n" + body
                  : index % 3 == 1 ? formatText("/* h */\n#ifndef H{0}\n#define H{0}\n{1}#endif // H\n", index, body)
                                   : formatText("#if !defined(H{0})\n#define H{0}\n{1}#endif\n", index, body));
        includes = formatText("#include \"h{}.h\"\n", index) + includes;
    }
    files.add("plain.h", "#ifndef A\n#define A\n#endif\nint plain;\n");
    files.add("k.cl", main + includes);
    return expandIncludes("k.cl", "", {}, files);
}

TEST(Includes, GuardedHeadersAreWrittenOutWhereTheyMayNotHaveBeenRead)
{
    const std::string text = expandedWith("#ifdef X\n#include \"h0.h\"\n#endif\n#include \"h1.h\"\n#undef H1\n"
                                          "#include \"plain.h\"\n#include \"plain.h\"\n");
    EXPECT_EQ(occurrences(text, "int f0;"), 2U);
    EXPECT_EQ(occurrences(text, "int f1;"), 2U);
    EXPECT_EQ(occurrences(text, "int f2;"), 1U);
    EXPECT_EQ(occurrences(text, "int f15;"), 1U);
    EXPECT_EQ(occurrences(text, "int plain;"), 2U);
}

TEST(Includes, AFolderMayBeQuotedAmongTheOptions)
{
    EXPECT_EQ(includeFoldersIn(R"(-I "my inc" -DA -I"b" -Ic\d)"), (std::vector<std::string>{"my inc", "b", "c\\d"}));
    const Scratch scratch;
    scratch.write("my inc/two.h", "int two;");
    scratch.write("k.cl", "#include \"two.h\"");
    const Problem problem = loadProblem({scratch.write(
        "k.toml", "options = '-I \"my inc\"'\n[[stages]]\nsource = 'k.cl'\nkernel = 'k'\nglobal = 1\n")});
    EXPECT_CONTAINS(*problem.stages[0].program.content.bytes, "int two;");
}

TEST(Includes, OnlyAWrapperThatNothingDefinesIsRemoved)
{
    const std::string wrapped = "TEXT(\nkernel void k() { f(); }\n)\n";
    EXPECT_EQ(withoutWrapperMacro(wrapped, ""), "     \nkernel void k() { f(); }\n \n");
    EXPECT_EQ(trimmed(withoutWrapperMacro("static const char* s = TEXT(\nkernel void k() {}\n);\n", "")),
              "kernel void k() {}");
    EXPECT_EQ(withoutWrapperMacro(wrapped, "-DTEXT(x)=x"), wrapped);
    for (const std::string& plain : {"#define TEXT(x) x\n" + wrapped, std::string("ATTRIBUTE(1)\nkernel void k() {}")})
        EXPECT_EQ(withoutWrapperMacro(plain, ""), plain);
}

} // namespace
} // namespace ndtune::test
