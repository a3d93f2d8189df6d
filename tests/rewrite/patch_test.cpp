#include "engine/base/text.h"
#include "engine/rewrite/patch.h"
#include "tests/support/program.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

namespace ndtune::test {

RC_GTEST_PROP(RewritePatch, GitTurnsTheFileIntoTheRewrittenSource, ())
{
    const auto anyLines = rc::gen::nonEmpty(
        rc::gen::container<std::vector<std::string>>(rc::gen::element<std::string>("a", "b", "", "}", "c;")));
    const std::vector<std::string> before = *anyLines;
    std::vector<std::string> after = before;
    for (const std::string& line : *rc::gen::resize(6, anyLines)) {
        const auto place = after.begin() + *rc::gen::inRange<std::ptrdiff_t>(0, std::ssize(after) + 1);
        if (line.empty() && place != after.end() && after.size() > 1)
            after.erase(place);
        else
            after.insert(place, line + "new");
    }
    const std::string lineEnd = *rc::gen::element<std::string>("\n", "\r\n");
    const std::string file = join(before, lineEnd) + lineEnd;
    const auto expanded = [](const auto& lines) { return "#line 1 \"my k.cl\"\n" + join(lines, "\n") + "\n"; };
    RC_PRE(before != after);

    const Scratch scratch;
    scratch.write("my k.cl", file);
    const std::string patch =
        patchBetween(expanded(before), expanded(after), "other", [&](const std::string&) { return file; });
    RC_LOG() << patch;
    RC_ASSERT(runProgram({"git", "-C", scratch.path(), "apply", scratch.write("patch", patch)}).status == 0);
    RC_ASSERT(scratch.read("my k.cl") == join(after, lineEnd) + lineEnd);
}

} // namespace ndtune::test
