#pragma once

#include "engine/session/session.h"
#include "tests/support/expect.h"
#include "tests/support/scratch.h"

#include <functional>

namespace ndtune::test {

/// Keeps what a session says.
struct Transcript : RunObserver {
    void noted(Severity, const std::string& text) override { log += text + "\n"; }
    void measured(const Measurement& measurement, bool resumed) override
    {
        (resumed ? replayed : made).push_back(measurement);
        if (onMeasured)
            onMeasured();
    }

    std::string log;
    std::vector<Measurement> made;
    std::vector<Measurement> replayed;
    std::function<void()> onMeasured;
};

/// A session on the default device, and a folder for problems.
class Tuning : public testing::Test {
protected:
    /// `problem` finds the source as k.cl.
    TargetRequest write(const std::string& source, const std::string& problem)
    {
        scratch.write("k.cl", source);
        return {scratch.write("p.toml", problem)};
    }

    static Status statusOf(const ndtune::Run& run, const Size3& lws, const Values& parameters = {})
    {
        return run.trials().at(run.find({lws, 0, parameters}).value()).status;
    }

    Scratch scratch;
    Transcript transcript;
    Session session{{}, transcript};
    TuneOptions normal{.mode = Mode::Normal, .timeoutSeconds = 60};
};

/// A problem's buffer of ints, and a stage of the kernel k that is open for more keys.
inline std::string intBuffer(const std::string& name, int count)
{
    return "[buffers." + name + "]\ntype = 'int'\ncount = " + std::to_string(count) + "\n";
}

inline std::string stageOf(const std::string& global, const std::string& arguments, const std::string& kernel = "k")
{
    return "[[stages]]\nsource = 'k.cl'\nkernel = '" + kernel + "'\nglobal = [" + global + "]\nargs = [" + arguments +
           "]\n";
}

} // namespace ndtune::test
