#include "tests/capture/capturefixture.h"

#include "engine/base/installation.h"
#include "engine/table/tablefile.h"

#include <filesystem>

namespace ndtune::test {

CaptureFixture::CaptureFixture()
    : m_environment{"OPENCL_LAYERS=" + installedPath("tests/lib/libcapture_spy.so"),
                    "SPY_LOG=" + m_scratch.write("driver.log", ""), "XDG_CACHE_HOME=" + m_scratch.path("cache"),
                    "OPENCV_OPENCL_DEVICE=:CPU:", "OPENCV_OPENCL_CACHE_DIR=" + m_scratch.path("opencv")}
{
}

Words CaptureFixture::scene(Words words)
{
    words.insert(words.begin(), installedPath("tests/bin/capture_scenes"));
    return words;
}

Words CaptureFixture::joined(Words first, const Words& second)
{
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Finished CaptureFixture::runAlone(const Words& program) const
{
    return runProgram(program, m_environment);
}

Finished CaptureFixture::ndtune(const Words& arguments) const
{
    return runNdtune(arguments, m_environment);
}

Finished CaptureFixture::capture(const Words& program, const std::string& name, const Words& options) const
{
    return ndtune(joined(joined({"capture", "--out", m_scratch.path(name)}, options), joined({"--"}, program)));
}

Finished CaptureFixture::apply(const Words& program, const Words& options) const
{
    takeDriverLog();
    return ndtune(joined(joined({"apply", "--table", m_scratch.path("table.json")}, options), joined({"--"}, program)));
}

Capture CaptureFixture::captureUnchanged(const Words& program, const std::string& name) const
{
    const Finished captured = capture(program, name);
    const Finished alone = runAlone(program);
    EXPECT_EQ(alone.status, 0) << alone.err;
    EXPECT_EQ(captured.status, 0) << captured.err;
    EXPECT_EQ(captured.out, alone.out);
    return readCapture(m_scratch.path(name));
}

const CapturedLaunch& CaptureFixture::launchOf(const Capture& capture, const std::string& start)
{
    for (const CapturedLaunch& launch : capture.launches) {
        if (launch.configId.starts_with(start))
            return launch;
    }
    throw Error("no launch starts with " + start);
}

void CaptureFixture::putRow(const Row& row) const
{
    putRows(m_scratch.path("table.json"), {row});
}

std::string CaptureFixture::takeDriverLog() const
{
    const std::string log = m_scratch.read("driver.log");
    m_scratch.write("driver.log", "");
    return log;
}

void CaptureFixture::expectReplays(const CapturedLaunch& launch) const
{
    SCOPED_TRACE(launch.configId);
    ASSERT_EQ(launch.whyNotReplayed, "");
    const Finished tuned = ndtune({"tune", launch.problemPath, "--max-launches", "2", "--timeout", "300", "--json"});
    EXPECT_EQ(tuned.status, 0) << tuned.err;
    EXPECT_CONTAINS(tuned.out, '"' + launch.key + '"');
    // Two launches are too few for a verdict, but the baseline's are compared with the program's output.
    EXPECT_CONTAINS(tuned.out, R"("status":"ok","verified":true)");
    EXPECT_LACKS(tuned.out, R"("verdict":"failed")");
    EXPECT_LACKS(tuned.out, R"("reason":"no_work")");
}

} // namespace ndtune::test
