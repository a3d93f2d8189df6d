#include "engine/data/npy.h"
#include "engine/data/picturefile.h"
#include "engine/data/picturelayout.h"
#include "engine/data/scene.h"
#include "engine/problem/content.h"
#include "engine/problem/parameterspace.h"
#include "tests/support/expect.h"
#include "tests/support/scratch.h"

#include <filesystem>

namespace ndtune {

namespace {

const std::string stage = "[[stages]]\nsource = 'k.cl'\nkernel = 'k'\nglobal = [4]\n";
const std::string picture =
    "[sizes]\nwidth = 8\nheight = 6\n[buffers.src]\ntype = 'float'\ncount = 'width * height'\n" + stage;

class Problems : public testing::Test {
protected:
    Problems() { scratch.write("k.cl", "kernel void k() { TILE; }\n"); }

    Problem load(const std::string& text, ProblemRequest request = {})
    {
        request.path = scratch.write("p.toml", text);
        return loadProblem(request);
    }
    std::string faultOf(const std::string& text, const ProblemRequest& request = {})
    {
        return test::messageOf([&] { contentOf(load(text, request)); });
    }
    static std::vector<double> contentOf(const Problem& problem)
    {
        if (problem.memory.empty())
            return {};
        const MemoryPlan plan = planMemory(problem, 0, problem.variables({}));
        return toNumbers({.type = toString(plan.type), .bytes = initialContent(problem.memory[0], plan)});
    }

    test::Scratch scratch;
};

} // namespace

TEST_F(Problems, ReadPgmAndBmpAndNameOtherPictures)
{
    const auto with = [&](const std::string& name, const std::string& bytes) {
        return ProblemRequest{.inputs = {{"src", scratch.write(name, bytes)}}};
    };
    using namespace std::string_literals;
    EXPECT_EQ(contentOf(load(picture, with("a.pgm", "P5\n2 1\n255\n\xff\0"s))), (std::vector<double>{1, 0}));
    // One pixel wide and two high, stored from the top down: white over black.
    const std::string bmp = "BM\x3e\0\0\0\0\0\0\0\x36\0\0\0\x28\0\0\0\1\0\0\0\xfe\xff\xff\xff\1\0\x18\0"s +
                            std::string(24, '\0') + "\xff\xff\xff\0\0\0\0\0"s;
    EXPECT_EQ(contentOf(load(picture, with("a.BMP", bmp))), (std::vector<double>{1, 0}));
    EXPECT_CONTAINS(faultOf(picture, with("a.tif", "II*\0\x08\0\0\0"s)), "a.tif: is a picture in the TIFF format");
    EXPECT_CONTAINS(faultOf(picture, with("b.pgm", "P2\n1 1\n255\n7\n")), "plain-text PGM");
    EXPECT_CONTAINS(faultOf(picture, with("c.pgm", "P5\n1 1\n65535\nab")), "16 bits");
}

TEST_F(Problems, RefuseARawFileOfTheWrongLengthAsTheyLoad)
{
    const ProblemRequest request{.inputs = {{"src", scratch.write("a.bin", "abc")}}};
    EXPECT_CONTAINS(test::messageOf([&] { load(picture, request); }), "a.bin: has 3 bytes, but 'src' needs 192");
}

TEST_F(Problems, PadAnArrayOfTriples)
{
    const std::string file = scratch.write("a.npy", encodeNpy({Scalar::UChar, {2, 3}, "\1\2\3\4\5\6"}));
    EXPECT_EQ(contentOf(load("[buffers.src]\ntype = 'float3'\ncount = 2\n" + stage, {.inputs = {{"src", file}}})),
              (std::vector<double>{1, 2, 3, 0, 4, 5, 6, 0}));
}

TEST_F(Problems, MayNameFiveThousandValues)
{
    std::string sizes = "config_id = 'k'\n[sizes]\n";
    for (int index = 0; index < 5000; ++index)
        sizes += "s" + std::to_string(index) + " = 1\n";
    EXPECT_EQ(load(sizes + stage).sizes.size(), 5000U);
    EXPECT_CONTAINS(faultOf(sizes + "[derived]\nmore = 1\n" + stage),
                    "p.toml:5004: there are more than the limit of 5000");
}

TEST_F(Problems, ConfigIdsHoldTheSizesInTheirWrittenOrder)
{
    EXPECT_EQ(load(picture).stages[0].configId, "k_8_6");
    EXPECT_EQ(load(picture, {.settings = {{"height", "2 * 16"}}}).stages[0].configId, "k_8_32");
    const Problem twice = load("config_id = 'p_{n}'\n[sizes]\nn = 3\n" + stage + stage);
    EXPECT_EQ(twice.stages[0].configId, "p_3_k");
    EXPECT_EQ(twice.stages[1].configId, "p_3_k_2");
}

TEST_F(Problems, FaultsNameTheFileTheLineAndTheCause)
{
    EXPECT_CONTAINS(faultOf("[sizes]\nn = = 3\n"), "p.toml:2: not valid TOML");
    EXPECT_CONTAINS(faultOf(stage + "lokal = [2]\n"),
                    "p.toml:5: the key 'lokal' is unknown here; did you mean 'local'?");
    EXPECT_CONTAINS(faultOf(stage + "args = ['nothing']\n"), "p.toml:5: the argument 'nothing' names no buffer");
    EXPECT_CONTAINS(faultOf("[buffers.a]\ntype = 'float'\n" + stage), "p.toml:1: 'count' is missing");
    EXPECT_CONTAINS(faultOf("[buffers.a]\ntype = 'flaot'\ncount = 1\n" + stage), "'flaot' is not an OpenCL C");
    EXPECT_CONTAINS(faultOf("[buffers.a]\ntype = 'int'\ncount = 'lws_x'\n" + stage),
                    "p.toml:3: 'count' cannot depend on lws_x");
    EXPECT_CONTAINS(faultOf("[buffers.a]\ntype = 'uchar'\ncount = 1\nfill = 300\n" + stage),
                    "p.toml:4: in '300': 300 does not fit");
    EXPECT_CONTAINS(faultOf("[[stages]]\nsource = 'gone.cl'\n"), "gone.cl cannot be read: No such file");
    EXPECT_CONTAINS(faultOf("format = 2\nnovelty = 1\n"), "please upgrade");
    EXPECT_CONTAINS(faultOf(picture, {.settings = {{"widht", "3"}}}), "the settings are width, height");
    EXPECT_CONTAINS(faultOf(picture, {.settings = {{"width", "0"}}}), "must be at least 1");
    EXPECT_CONTAINS(faultOf("requires = [{ that = 'n % 2 == 0', message = '{n} is odd' }]\n[sizes]\nn = 3\n" + stage),
                    "p.toml:1: 3 is odd");
}

TEST_F(Problems, ReadsAsWindowsSavesIt)
{
    std::string windows = "\xef\xbb\xbf";
    for (const char c : picture)
        windows += c == '\n' ? std::string("\r\n\r\n") : std::string(1, c);
    const std::string hash = load(picture).stages[0].sourceHash;
    scratch.write("k.cl", "\xef\xbb\xbfkernel void k() { TILE; }\r\n");
    EXPECT_EQ(load(windows).stages[0].configId, "k_8_6");
    EXPECT_EQ(load(windows).stages[0].sourceHash, hash);
}

TEST_F(Problems, LoopsInterleaveTheirStages)
{
    const std::string loop = "for_each = { i = [1, 3] }\n";
    const Problem problem =
        load("[buffers.level]\ntype = 'int'\ncount = '8 >> i'\n" + loop + stage + "name = 'a'\nargs = ['level_{i}']\n" +
             loop + stage + "name = 'b{i}'\nwhen = 'i < 2'\n" + loop);
    ASSERT_EQ(problem.stages.size(), 3U);
    EXPECT_EQ(problem.stages[0].name + problem.stages[1].name + problem.stages[2].name, "a_1b1a_2");
    EXPECT_EQ(planMemory(problem, problem.stages[2].arguments[0].index, problem.variables({})).bytes, 8U);
}

TEST_F(Problems, AnIncludeIsPartOfTheSourceHashAndOfWhatTravels)
{
    scratch.write("k.cl", "#include \"a.h\"\n/*\n#include \"a.h\"\n*/\n");
    scratch.write("lib/a.h", "#include \"a.h\"\nfirst\n");
    const Problem problem = load("options = '-I lib'\n" + stage);
    const std::string& source = *problem.stages[0].program.content.bytes;
    EXPECT_NE(source.find("first"), std::string::npos);
    EXPECT_EQ(source.find("first"), source.rfind("first"));

    scratch.write("lib/a.h", "second\n");
    EXPECT_NE(load("options = '-I lib'\n" + stage).stages[0].sourceHash, problem.stages[0].sourceHash);
    FileStore sealed = problem.files;
    sealed.seal();
    EXPECT_EQ(loadProblem({problem.path}, sealed).stages[0].sourceHash, problem.stages[0].sourceHash);
}

TEST_F(Problems, AConfinedProblemReadsNothingOutsideItsFolder)
{
    const std::string path = scratch.write("inner/p.toml", stage);
    std::filesystem::create_symlink("../k.cl", scratch.path("inner/k.cl"));
    FileStore files;
    files.confineTo(scratch.path("inner"));
    EXPECT_CONTAINS(test::messageOf([&] { loadProblem({path}, files); }), "lies outside");
}

TEST_F(Problems, OnlyMentionedParametersReachTheBuild)
{
    const Problem problem = load("[parameters]\nTILE = [2, 4]\nGROUPS = [1, 2]\n[defines]\nFAST = true\n" + stage);
    EXPECT_EQ(buildOptions(problem, problem.stages[0], problem.variables({})), " -DFAST=1 -DTILE=2");
    const Problem spaced = load("[parameters]\nTILE = ['1 -w']\n" + stage);
    EXPECT_EQ(buildOptions(spaced, spaced.stages[0], spaced.variables({})), " -DTILE=1/**/-w");
}

TEST_F(Problems, APictureSetsTheSizesUnlessTheyAreGiven)
{
    const std::string photo =
        scratch.write("photo.png", encodePng({2, 1, std::string("\xff\xff\xff\xff\0\0\0\xff", 8)}));
    const Problem problem = load(picture, {.inputs = {{"src", photo}}});
    EXPECT_EQ(problem.stages[0].configId, "k_2_1");
    EXPECT_EQ(contentOf(problem), (std::vector<double>{1, 0}));
    EXPECT_EQ(contentOf(load(picture, {.settings = {{"width", "2"}, {"height", "2"}}, .inputs = {{"src", photo}}})),
              (std::vector<double>{1, 0, 1, 0}));
    EXPECT_CONTAINS(
        faultOf(picture, {.inputs = {{"src", scratch.write("cut.png", scratch.read("photo.png").substr(0, 45))}}}),
        "cut.png: is a damaged");
    EXPECT_CONTAINS(faultOf(picture, {.inputs = {{"src", scratch.write("short.raw", "abc")}}}),
                    "has 3 bytes, but 'src' needs 192");
}

TEST_F(Problems, NumPyArraysAreReadInEitherOrderAndConverted)
{
    std::string file = encodeNpy({Scalar::Short, {2, 3}, std::string("\1\0\2\0\3\0\4\0\5\0\6\0", 12)});
    EXPECT_EQ(contentOf(load(picture, {.inputs = {{"src", scratch.write("a.npy", file)}}})),
              (std::vector<double>{1, 2, 3, 4, 5, 6}));
    file.replace(file.find("False"), 5, "True ").replace(file.find("<i2"), 1, ">");
    EXPECT_EQ(contentOf(load(picture, {.inputs = {{"src", scratch.write("a.npy", file)}}})),
              (std::vector<double>{256, 768, 1280, 512, 1024, 1536}));
    EXPECT_CONTAINS(test::messageOf([&] { parseNpy(file.substr(0, file.size() - 1), "a.npy"); }), "its shape needs 12");
}

TEST(Layouts, KeepAPictureAtOddSizes)
{
    Picture flat{5, 3, {}};
    for (int pixel = 0; pixel < 15; ++pixel)
        flat.rgba += "\x70\x30\x10\xff";
    for (const std::string layout : {"rgb", "bgra", "yuyv", "uyvy", "nv12", "nv21", "iyuv", "yuv444"}) {
        const Picture again = decodePicture(encodePicture(flat, layout, layoutScalars(layout, 5, 3)), layout, 5, 3);
        for (std::size_t at = 0; at < flat.rgba.size(); ++at)
            ASSERT_NEAR(again.rgba[at], flat.rgba[at], 2) << layout;
    }
    EXPECT_EQ(generateScene(1, 1).rgba.size(), 4U);
}

TEST_F(Problems, PruningFindsTheFewPointsOfAHugeProduct)
{
    std::string text = "constraints = [";
    std::string parameters = "[parameters]\n";
    for (int index = 0; index < 12; ++index) {
        parameters += "P" + std::to_string(index) + " = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]\n";
        text += "'P" + std::to_string(index) + " == P11', ";
    }
    const Problem problem = load(text + "'12 / P0 >= 2']\n" + parameters + stage);
    EXPECT_EQ(enumerateParameters(problem, problem.variables({}), slots::parameters).size, 6U);
}

TEST_F(Problems, AnEmptySpaceNamesItsConstraint)
{
    const Problem problem =
        load("constraints = [\n'TILE > 1',\n'TILE % 3 == 0']\n[parameters]\nTILE = [1, 2, 4]\n" + stage);
    EXPECT_CONTAINS(test::messageOf([&] { enumerateParameters(problem, problem.variables({}), slots::parameters); }),
                    "p.toml:3: no configuration is left after the constraint 'TILE % 3 == 0'");
}

TEST_F(Problems, ATopLevelKeyBelowATableIsNotTakenForAParameter)
{
    EXPECT_CONTAINS(faultOf("[parameters]\nTILE = [1, 2]\nconstraints = ['TILE > 1']\n" + stage),
                    "p.toml:3: 'constraints' stands below [parameters]");
    EXPECT_CONTAINS(faultOf("[parameters]\noptions = '-cl-mad-enable'\n" + stage), "move it above");
    EXPECT_CONTAINS(faultOf(stage + "constraints = ['1']\n"), "move it above");
    EXPECT_EQ(faultOf("[variants]\noptions = ['-DA', '-DB']\n" + stage), "no error");
}

TEST_F(Problems, FaultsThatTheEyeMissesAreNamed)
{
    EXPECT_CONTAINS(faultOf("format\xc2\xa0= 1\n" + stage), "no-break space");
    EXPECT_CONTAINS(faultOf("description = \xe2\x80\x9cx\xe2\x80\x9d\n" + stage), "curly quotes");
    EXPECT_CONTAINS(faultOf("# \xf6\xdf\n" + stage), "save the file as UTF-8");
    EXPECT_CONTAINS(faultOf("[[stages]]\nsource = \"kernels\\blur.cl\"\n"), "write / between folders");
    EXPECT_CONTAINS(faultOf("{\"format\": \"ndtune-table\"}"), "--table");
    EXPECT_CONTAINS(faultOf(std::string("[\0s\0", 4)), "UTF-16 without a byte order mark");
    EXPECT_CONTAINS(faultOf("PK\x03\x04"), "workbook");
    EXPECT_EQ(faultOf("# " + std::string(300, '.') + "\n" + stage), "no error");
}

TEST_F(Problems, AParameterOfRealsCanBePinnedToAWholeNumber)
{
    const std::string text = "[parameters]\nGAIN = [0.5, 1.5]\nTILE = [1, 2]\n" + stage;
    EXPECT_EQ(load(text, {.settings = {{"GAIN", "2"}}}).parameters[0].values, std::vector<Value>{2.0});
    EXPECT_CONTAINS(faultOf(text, {.settings = {{"TILE", "2.5"}}}), "takes values like 1, 2");
}

TEST_F(Problems, APictureThatCannotFitIsRefused)
{
    EXPECT_CONTAINS(
        faultOf("[images.a]\nwidth = 8\nheight = 8\nchannels = 'R'\nlayout = 'rgba'\nfill = 'scene'\n" + stage),
        "holds 64 values, but a picture of 8x8 in the layout rgba needs 256");
    EXPECT_CONTAINS(
        faultOf("[sizes]\nwidth = 8\n[buffers.a]\ntype = 'int'\ncount = 8\nlayout = 'gray'\nfill = 'scene'\n" + stage),
        "needs 'width' and 'height'");
}

TEST_F(Problems, IncludesTravelHoweverTheyAreWritten)
{
    scratch.write("sub/a.h", "# pragma once // guard\nint a;\n\x1a");
    scratch.write("k.cl", "R\"(\n/* x\n*/ #include \"sub\\a.h\" /* y\n*/ int b;\n)\"\n");
    const std::string text = *load(stage).stages[0].program.content.bytes;
    EXPECT_CONTAINS(text, "\"k.cl\"\n\n/* x\n*/\n#ifndef ONCE_");
    EXPECT_CONTAINS(text, "\"sub/a.h\"\n\nint a;\n#endif\n#line 3 \"k.cl\"\n/*\n*/ int b;\n\n");
}

TEST(Layouts, PointsMayBeRecordsOfScalars)
{
    // Two records of x, y and a score.
    const auto drawn = toPicture({"corners", "uchar", 32, 32, "points", std::string{4, 4, 20, 10, 26, 9}, 3}).value();
    const auto isLit = [&](std::size_t x, std::size_t y) { return drawn.rgba[(y * 32 + x) * 4] != 0; };
    EXPECT_TRUE(isLit(4, 4));
    EXPECT_TRUE(isLit(10, 26));
    EXPECT_FALSE(isLit(20, 10));
}

} // namespace ndtune
