#pragma once

#include "engine/session/runexplainer.h"
#include "engine/session/verifyingexecutor.h"

namespace ndtune {

/// Adds the explanations to a result before the journal keeps it.
class ExplainingExecutor : public VerifyingExecutor {
public:
    using VerifyingExecutor::VerifyingExecutor;

    void annotate(const Run& run, Result& result, const std::stop_token& stop) override
    {
        VerifyingExecutor::annotate(run, result, stop);
        if (explains)
            result.explanations = explainResult(run.info, result, stop);
    }

    bool explains = false;
};

} // namespace ndtune
