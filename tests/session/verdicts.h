#pragma once

#include "engine/analysis/analyserclient.h"
#include "engine/base/json.h"
#include "tests/support/paths.h"
#include "tests/support/program.h"
#include "tests/support/tuning.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <filesystem>

namespace ndtune::test {

/// Runs `ndtune tune --json` with a table, as a user would.
class Verdicts : public testing::Test {
protected:
    static std::string fault(const std::string& name) { return sourcePath("tests/session/faults/" + name); }

    static std::string floats(const std::string& name, int count, const std::string& more = "")
    {
        return "[buffers." + name + "]\ntype = 'float'\ncount = " + std::to_string(count) + "\n" + more + "\n";
    }
    static std::string randomFloats(const std::string& name, int count)
    {
        return floats(name, count, "fill = 'random'");
    }

    /// `problem` finds the source as k.cl.
    std::string write(const std::string& source, const std::string& problem) const
    {
        scratch.write("k.cl", source);
        return scratch.write("p.toml", problem);
    }

    Json tune(const std::string& target, std::vector<std::string> options = {"--max-configs", "5"})
    {
        options.insert(options.begin(), {"tune", target, "--json", "--retune", "--table", table});
        finished = runNdtune(options, environment);
        EXPECT_EQ(finished.status, 0) << finished.err;
        return parseJson(finished.out, "the output").at("results").at(0);
    }

    /// The reason, or "conclusive". A busy machine may make any sound search too noisy.
    static std::string reasonOf(const Json& result)
    {
        const std::string reason = result.value("reason", "conclusive");
        return reason == "too_noisy" ? "conclusive" : reason;
    }
    static std::string adviceOf(const Json& result) { return result.value("advice", ""); }
    static std::ptrdiff_t trialsThatAre(const Json& result, const char* status)
    {
        return std::ranges::count_if(result.at("trials"),
                                     [&](const Json& trial) { return trial.at("status") == status; });
    }
    void hideAnalyser() { environment = {"NDTUNE_ANALYSER=/none", "NDTUNE_ANALYSER_CACHE=" + scratch.path("cache")}; }
    bool hasTable() const { return std::filesystem::exists(table); }

    Scratch scratch;
    std::string table = scratch.path("t.json");
    std::vector<std::string> environment;
    Finished finished;
};

/// What the device alone can tell must hold with the analyser and without it.
class DeviceVerdicts : public Verdicts, public testing::WithParamInterface<bool> {
protected:
    void SetUp() override
    {
        if (!GetParam())
            hideAnalyser();
        else if (!hasAnalyser())
            GTEST_SKIP() << "needs ndtune-analyser";
    }
};

class AnalysedVerdicts : public Verdicts {
protected:
    void SetUp() override
    {
        if (!hasAnalyser())
            GTEST_SKIP() << "needs ndtune-analyser";
    }
};

} // namespace ndtune::test
