#pragma once

#include "engine/base/installation.h"
#include "tests/support/program.h"
#include "tests/support/tuning.h"

namespace ndtune::test {

inline const std::string fill = "kernel void k(global int* o) { o[get_global_id(0)] = 1; }";

class Launches : public Tuning {
protected:
    std::vector<double> outputOf(const TargetRequest& target, const Table* table = nullptr)
    {
        return toNumbers(session.run(target, {.buffers = {"o"}}, table).buffers.at(0));
    }
    std::string faultOf(const std::string& source, const std::string& arguments)
    {
        return messageOf(
            [&] { session.tune(write(source, intBuffer("o", 4) + stageOf("4", arguments)), normal, nullptr); });
    }
    Finished onMock(const std::vector<std::string>& arguments, const std::string& setting = "MOCK_UNUSED=1")
    {
        scratch.write("log", "");
        return runNdtune(arguments, {"OCL_ICD_VENDORS=" + installedPath("tests/lib/libmockicd.so"),
                                     "MOCK_LOG=" + scratch.path("log"), setting});
    }
};

} // namespace ndtune::test
