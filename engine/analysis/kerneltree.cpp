#include "engine/analysis/kerneltree.h"

#include "engine/analysis/encoding.h"
#include "engine/analysis/kernelfacts.h"

namespace ndtune {

KernelTree kernelTree(const KernelSource& source, const std::string& kernel, const AnalyserOptions& options)
{
    return askAnalyserFor<KernelTree>("tree", FactsRequest{source, kernel}, options);
}

} // namespace ndtune
