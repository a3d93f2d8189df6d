#include "engine/exchange/t1problem.h"

#include "engine/base/files.h"
#include "engine/problem/parameterspace.h"
#include "engine/problem/plan.h"
#include "tests/support/expect.h"
#include "tests/support/paths.h"
#include "tests/support/scratch.h"

namespace ndtune::test {
namespace {

const std::string ktt = R"json({
"ConfigurationSpace": {
    "TuningParameters": [{"Name": "block_size_x", "Type": "uint", "Values": "[2**i for i in range(1, 6)]", "Default": 8},
                         {"Name": "TILE", "Type": "uint", "Values": "[1, 3, 3]"}],
    "Conditions": [{"Parameters": [], "Expression": "4 <= block_size_x * TILE <= 24"}]},
"Budget": [{"Type": "ConfigurationCount", "BudgetValue": 4}],
"KernelSpecification": {"Language": "OpenCL", "KernelName": "scale", "KernelFile": "scale.cl",
    "CompilerOptions": ["-DBRACES={1}"], "GlobalSize": {"X": "96 / TILE"}, "LocalSize": {"X": "block_size_x"},
    "Arguments": [{"Name": "in", "Type": "int8", "Size": "32 * max(TILE)", "MemoryType": "Vector", "FillType": "Random", "FillValue": 9},
                  {"Name": "TILE", "Type": "float4", "Size": 96, "MemoryType": "Vector", "FillType": "Constant", "FillValue": 0.5},
                  {"Type": "float", "Size": "2 * block_size_x", "MemoryType": "Local"},
                  {"Type": "int32", "FillValue": 96, "MemoryType": "Scalar"}]}})json";

std::string replaced(std::string text, const std::string& from, const std::string& to)
{
    return text.replace(text.find(from), from.size(), to);
}

class T1 : public testing::Test {
protected:
    Problem load(const std::string& text, const std::string& kernelFile = "scale.cl")
    {
        m_scratch.write(kernelFile, "// block_size_x TILE\n");
        const std::string path = m_scratch.write("problem.json", text);
        EXPECT_TRUE(isT1Problem(path));
        m_restated = readT1Problem(path);
        FileStore files;
        files.add(path, m_restated.toml);
        return loadProblem({path}, files);
    }

    static std::size_t legalPoints(const Problem& problem)
    {
        return enumerateParameters(problem, problem.variables({}), slots::parameters).size;
    }

    Scratch m_scratch;
    T1Problem m_restated;
};

TEST_F(T1, RestatesKttsDialect)
{
    const Problem problem = load(ktt);
    const Variables variables = problem.variables({}, {{"TILE", 3}});
    const StageSpec& stage = problem.stages.at(0);
    EXPECT_EQ(legalPoints(problem), 6U);
    EXPECT_EQ(globalSize(stage, variables), (Size3{32, 1, 1}));
    EXPECT_EQ(evaluateSize(stage.local, variables, 1), (Size3{8, 1, 1}));
    EXPECT_EQ(localBytes(stage, variables), 64U);
    EXPECT_EQ(planMemory(problem, 0, variables).bytes, 96U);
    EXPECT_EQ(planMemory(problem, 1, variables).bytes, 96U * 16);
    EXPECT_CONTAINS(buildOptions(problem, stage, variables), "-DBRACES={1}");
    EXPECT_EQ(m_restated.budget.maxConfigs, 4U);
    EXPECT_TRUE(m_restated.warnings.empty());

    const Problem groups = load(replaced(ktt, "\"Language\"", R"("GlobalSizeType": "CUDA", "Language")"));
    EXPECT_EQ(globalSize(groups.stages.at(0), variables), (Size3{256, 1, 1}));
}

TEST_F(T1, CoversKernelTunersProblemSizeWithGroups)
{
    const std::string covered =
        replaced(ktt, "\"Language\"", R"("ProblemSize": [100, 7], "GridDivX": ["block_size_x", "TILE"], "Language")");
    const Problem problem = load(replaced(covered, "32 * max(TILE)", "ProblemSize[0] * ProblemSize[1]"));
    const Variables variables = problem.variables({}, {{"TILE", 3}});
    EXPECT_EQ(problem.configId, "scale_100_7");
    EXPECT_EQ(globalSize(problem.stages.at(0), variables), (Size3{40, 7, 1}));
    EXPECT_EQ(planMemory(problem, 0, variables).bytes, 700U);
    EXPECT_LACKS(buildOptions(problem, problem.stages.at(0), variables), "BRACES");
    EXPECT_CONTAINS(m_restated.warnings.at(0), "disagree");

    load(replaced(covered, R"("X": "96 / TILE")", R"("X": "104", "Y": "7")"));
    EXPECT_LACKS(m_restated.warnings.at(0), "disagree");
}

TEST_F(T1, DefinesTheGridSizeForAKernelThatUsesIt)
{
    m_scratch.write("stride.cl", "// block_size_x grid_size_x TILE\n");
    const std::string covered = replaced(ktt, "\"Language\"", R"("ProblemSize": [100], "Language")");
    const auto options = [](const Problem& problem) {
        return buildOptions(problem, problem.stages.at(0), problem.variables({}));
    };
    EXPECT_CONTAINS(options(load(replaced(covered, "scale.cl", "stride.cl"))), "grid_size_x=13");
    EXPECT_LACKS(options(load(covered)), "grid_size");
    EXPECT_EQ(t1ProblemSize(m_scratch.path("problem.json")), (std::vector<Value>{std::int64_t{100}}));
}

TEST_F(T1, ARawFileGivesItsOwnSize)
{
    m_scratch.write("in.bin", std::string(48, 'a'));
    const Problem problem =
        load(replaced(ktt, R"("Size": 96, "MemoryType": "Vector", "FillType": "Constant")",
                      R"("MemoryType": "Vector", "FillType": "BinaryRaw", "DataSource": "in.bin")"));
    EXPECT_EQ(planMemory(problem, 1, problem.variables({})).bytes, 48U);
}

TEST_F(T1, NamesWhatItCannotDo)
{
    const auto message = [&](const std::string& from, const std::string& to) {
        return messageOf([&] { load(replaced(ktt, from, to)); });
    };
    EXPECT_CONTAINS(message("OpenCL", "CUDA"),
                    "problem.json:7: the kernel's language is 'CUDA', and NDTune runs only OpenCL");
    EXPECT_CONTAINS(message("[1, 3, 3]", "exec('x')"),
                    "problem.json:2: the parameter 'TILE': there is no function 'exec'");
    EXPECT_CONTAINS(message("<= 24", "<= LIMIT"), "'LIMIT' is not defined");
    EXPECT_CONTAINS(message("scale.cl", "absent.cl"), "KernelFile 'absent.cl' is not found in");
    EXPECT_CONTAINS(message("Random", "Script"), "argument 0: the FillType 'Script' is not supported");
    EXPECT_CONTAINS(message("\"KernelName\"", "\"Name\""), "'KernelName' not found");
    EXPECT_CONTAINS(message("]}}", "]}"), "ends before");
}

TEST_F(T1, RealProblemsHaveTheirSpaces)
{
    SKIP_WITHOUT_SHARED("samples");
    const auto sample = [](const std::string& name) { return sharedPath("samples/t1_" + name + ".json"); };
    const auto asOpenCl = [&](const std::string& name, const std::string& kernelFile) {
        EXPECT_CONTAINS(messageOf([&] { readT1Problem(sample(name)); }), "'CUDA'");
        return load(replaced(readText(sample(name), 1 << 20), "\"CUDA\"", "\"OpenCL\""), kernelFile);
    };
    // Python itself counts these for the same conditions.
    EXPECT_EQ(legalPoints(asOpenCl("hub_convolution", "convolution_milo.cu")), 4362U);
    EXPECT_EQ(legalPoints(asOpenCl("hub_dedispersion", "dedisp_milo/dedispersion.cu.hip")), 11130U);
    EXPECT_EQ(legalPoints(asOpenCl("hub_hotspot", "hotspot_milo.cu")), 82984U);
    EXPECT_EQ(legalPoints(load(readText(sample("hub_gemm"), 1 << 20), "gemm_milo/common.opencl")), 116928U);
    EXPECT_EQ(legalPoints(load(readText(sample("ktt_coulomb2d_opencl"), 1 << 20), "CoulombSum2d.cl")), 14784U);
    EXPECT_EQ(legalPoints(asOpenCl("ktt_gemm", "ClTuneGemm.cu")), 5788U);
    EXPECT_EQ(asOpenCl("kerneltuner_test", "convolution.cu").parameters.size(), 8U);
    m_scratch.write("ArgumentData.bin", std::string(4 << 20, '\0'));
    EXPECT_TRUE(asOpenCl("ktt_reference_args", "CudaKernel.cu").memory.at(2).formula);
}

} // namespace
} // namespace ndtune::test
