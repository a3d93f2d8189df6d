#pragma once

#include "engine/capture/capture.h"
#include "engine/table/row.h"
#include "tests/support/expect.h"
#include "tests/support/program.h"

namespace ndtune::test {

using Words = std::vector<std::string>;

/// Runs programs above the spy layer, with a cache of NDTune's that no other test shares.
class CaptureFixture : public testing::Test {
protected:
    CaptureFixture();

    static Words scene(Words words);
    static Words joined(Words first, const Words& second);

    Finished runAlone(const Words& program) const;
    Finished ndtune(const Words& arguments) const;
    /// Into the scratch folder's `name`.
    Finished capture(const Words& program, const std::string& name = "capture", const Words& options = {}) const;
    /// With the scratch folder's "table.json".
    Finished apply(const Words& program, const Words& options = {}) const;

    /// Captures the program, and expects its output and status to be what they are without the layer.
    Capture captureUnchanged(const Words& program, const std::string& name = "capture") const;
    /// The launch whose config id starts so. Throws where there is none.
    static const CapturedLaunch& launchOf(const Capture& capture, const std::string& start);
    void putRow(const Row& row) const;
    /// The launches that reached the driver since this was last asked, a line each: "scale 256 driver".
    std::string takeDriverLog() const;
    /// Expects 'ndtune tune' to find the problem's baseline right, which takes the program's own output.
    void expectReplays(const CapturedLaunch& launch) const;

    Scratch m_scratch;
    Words m_environment;
};

} // namespace ndtune::test
