#include "engine/analysis/kernelfacts.h"

#include "engine/analysis/encoding.h"

namespace ndtune {

KernelFacts kernelFacts(const KernelSource& source, const std::string& kernel, const AnalyserOptions& options)
{
    return askAnalyserFor<KernelFacts>("facts", FactsRequest{source, kernel}, options);
}

} // namespace ndtune
