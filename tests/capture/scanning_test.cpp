// What is read from a program's source, copies, notes and output without a device.

#include "engine/capture/blankcopy.h"
#include "engine/capture/folder.h"
#include "engine/capture/launchnotes.h"
#include "engine/capture/programoutput.h"
#include "engine/capture/sourcescan.h"
#include "tests/support/expect.h"
#include "tests/support/scratch.h"

#include <rapidcheck/gtest.h>

#include <numeric>

namespace ndtune::test {

namespace {

TEST(InertText, IsRemovedAndNothingElse)
{
    const std::string plain = "#define N 4\nkernel void k(global int* v) {\n    printf(\"// /*\"); v[0] = N / 2;\n}\n";
    EXPECT_EQ(withoutInertText(plain), plain);
    EXPECT_EQ(withoutInertText("/* a\n b */\n  // c \\\n d\n" + plain + "// e"), plain);
    EXPECT_EQ(withoutInertText(plain + "\n\n__constant int random_12ab = 0;"), plain);
    EXPECT_EQ(withoutInertText("int/**/a; // b\r\nint c;"), "int a;\r\nint c;");
    for (const char* source :
         {"constant int used = 1; int f() { return used; }", "extern constant int a; int f(); constant int a = 2;",
          "int f(); // moves\nint g() { return __LINE__; }", "int f() { return 1; } global int state = 0;",
          "int f();\n#define A constant int b = 1;"})
        EXPECT_EQ(withoutInertText(source), source);
    EXPECT_NE(withoutInertText("#define A \\\n// ends here\nint a;"), "#define A \\\nint a;");
}

RC_GTEST_PROP(InertText, NeverGrowsAndEndsAnywhere, ())
{
    const auto source = *rc::gen::container<std::string>(rc::gen::elementOf(std::string("/*\\\"'#\n\r a=;0")));
    RC_ASSERT(withoutInertText(source).size() <= source.size());
    RC_ASSERT(!programScopeVariable(source));
}

TEST(ProgramScope, VariablesAreToldFromArgumentsAndConstants)
{
    EXPECT_EQ(programScopeVariable("global int calls = 0; kernel void k() {}"), "calls");
    EXPECT_EQ(programScopeVariable("static __global float history[4];"), "history");
    EXPECT_EQ(programScopeVariable("kernel void k() { static global int seen; }"), "seen");
    EXPECT_FALSE(programScopeVariable("typedef global int* P; constant int n = 1; global int* at(global int* v);\n"
                                      "#define G \\\n global int g;\nstruct S { global int* p; };\n"
                                      "kernel void k(global int* v) { global int* p = v; }"));
}

TEST(BlankCopy, IsOneThatWouldHideAMistake)
{
    const std::string black(4096, '\0');
    std::string picture = black;
    std::iota(picture.begin(), picture.end(), '\0');
    const std::string other(picture.rbegin(), picture.rend());
    const auto blank = [](const std::string& input, const std::string& before, const std::string& after) {
        return isBlank({.memory = {{.before = input, .after = input}, {.before = before, .after = after}}});
    };
    EXPECT_FALSE(blank(picture, black, other));
    EXPECT_FALSE(blank(picture, std::string(4, '\0'), "\1\2\3\4"));
    EXPECT_TRUE(blank(black, black, black));
    EXPECT_TRUE(blank(black, black, picture));
    EXPECT_TRUE(blank(picture, other, black));
    EXPECT_TRUE(blank(picture, other, other));
}

TEST(LaunchNotesFile, AFirstLaunchThatCompiledIsDiscounted)
{
    const Scratch scratch;
    prepareCaptureFolder(scratch.path("capture"));
    LaunchLog log(scratch.path("capture"));
    const auto add = [&](const char* name, const std::vector<std::uint64_t>& nanoseconds) {
        const LaunchLog::Entry entry = log.add({.configId = name, .key = name, .kernel = name});
        LaunchNotes notes(log, entry.number);
        for (const std::uint64_t each : nanoseconds) {
            notes.addDuration(entry.tally->launches++, each);
            ++entry.tally->timed;
            entry.tally->deviceNs += each;
        }
    };
    add("compiles", {500'000'000, 1'000'000, 1'000'000});
    add("steady", {3'000'000, 3'000'000, 3'000'000});
    const Capture capture = readCapture(scratch.path("capture"));
    EXPECT_EQ(capture.launches.at(0).kernel, "steady");
    EXPECT_DOUBLE_EQ(capture.launches[0].share, 0.75);
    EXPECT_DOUBLE_EQ(capture.launches[1].deviceMs, 502);
}

TEST(LaunchNotesFile, ALogThatCouldNotBeWrittenIsNotCalledIdle)
{
    const Scratch scratch;
    prepareCaptureFolder(scratch.path("capture"));
    scratch.write("capture/log/1-abcdef.jsonl", "");
    EXPECT_CONTAINS(readCapture(scratch.path("capture")).whyEmpty().value(), "the disk is full");
}

OutputCheck checkOf(const std::vector<std::string>& without, const std::string& with)
{
    const auto output = [](const std::string& text) {
        ProgramOutput streams{OutputStream("out")};
        streams[0].add(text);
        return streams;
    };
    OutputCheck check;
    for (const std::string& text : without)
        check.addWithoutTable(output(text));
    check.addWithTable(output(with));
    return check;
}

TEST(OutputChecks, LeaveOutOnlyWhatVariesByItself)
{
    EXPECT_EQ(checkOf({"sum=7 time=1.5\n", "sum=7 time=1.7\n"}, "sum=7 time=0.2\n").isSame(), true);
    EXPECT_EQ(checkOf({"sum=7 time=1.5\n", "sum=7 time=1.7\n"}, "sum=8 time=0.2\n").difference(),
              "out: line 1 has '8' in place of '7'");
    EXPECT_EQ(checkOf({"a\n", "a\n"}, "a\nb\n").isSame(), false);
    EXPECT_EQ(checkOf({"a b", "a b"}, "a  b").isSame(), false);
    // These could not have shown a mistake.
    EXPECT_EQ(checkOf({"time: 1.5\n", "time: 1.7\n"}, "time: 0.2\n").isSame(), std::nullopt);
    EXPECT_EQ(checkOf({"", ""}, "").isSame(), std::nullopt);
    EXPECT_CONTAINS(checkOf({"1\n", "1\n2\n"}, "3\n").limits().at(0), "so it is not compared");
}

TEST(OutputChecks, ARunThatCompiledShowsVaryingWordsButDoesNotEndTheComparison)
{
    OutputCheck check = checkOf({"sum=7 seconds=1\n"}, "sum=8 seconds=0\n");
    for (const char* text : {"building\nsum=7 seconds=9\n", "sum=7 seconds=2\n"}) {
        ProgramOutput unusual{OutputStream("out")};
        unusual[0].add(text);
        check.addUnusualRun(unusual);
    }
    EXPECT_EQ(check.difference(), "out: line 1 has '8' in place of '7'");
    EXPECT_CONTAINS(check.limits().at(0), "in 1 place");
}

TEST(OutputChecks, SeeADifferenceBeyondWhatIsKept)
{
    const std::string large(OutputStream::keptBytes + 10, 'a');
    EXPECT_EQ(checkOf({large + "1"}, large + "2").isSame(), false);
    EXPECT_EQ(checkOf({large + "1"}, large + "1").isSame(), true);
}

} // namespace

} // namespace ndtune::test
