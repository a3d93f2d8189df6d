#pragma once

#include "engine/capture/capture.h"
#include "engine/problem/problem.h"
#include "engine/session/session.h"

#include <vector>

namespace ndtune {

/// A captured launch as problems to search, each with other data on which its sizes are checked.
class AclReplays {
public:
    enum class Data {
        Captured,
        Generated,
        /// Only the buffers that held one value are generated, since a buffer of indices must stay as it is.
        PartlyGenerated
    };

    /// No size above `maxLocal` is searched. The session tells whether the program's own binary will do. Throws
    /// InputError, Error or Stopped.
    AclReplays(const CapturedLaunch& launch, const Size3& maxLocal, Session& session, const std::stop_token& stop);

    /// The most telling first. Where the program computed on zeros, a wrong size would give the same zeros, so the
    /// captured data is left out.
    std::vector<Data> dataToTry() const;
    /// It holds its problem.
    TargetRequest target(Data data) const;

private:
    void preferBinary(const CapturedLaunch& launch, Session& session, const std::stop_token& stop);

    Problem m_captured;
    Size3 m_maxLocal;
};

} // namespace ndtune
