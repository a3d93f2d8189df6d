#pragma once

#include "engine/qt/noslots.h"
#include "engine/session/session.h"

#include <QString>

#include <cstdint>
#include <string>
#include <vector>

namespace ndtune {

/// What a launch left in one buffer, in few enough numbers to keep with its run.
struct OutputRecord {
    std::string buffer;
    std::string type;
    std::uint64_t values = 0;
    std::uint64_t changed = 0; ///< by the launch
    std::uint64_t notFinite = 0;
    double least = 0; ///< like the next two, of the finite values
    double most = 0;
    double mean = 0;
    std::string hash; ///< of its bytes
};

/// `after` has the type and the size of `before`.
OutputRecord recordOutput(const BufferData& before, const BufferData& after);

/// One for each buffer that the launch changed.
std::vector<OutputRecord> recordOutputs(const std::vector<BufferInspection>& buffers);

/// "out: 32 of 64 float values changed; from 0 to 32, mean 8.25; checksum 9f3a01c2".
QString outputText(const OutputRecord& record);

} // namespace ndtune
