#include "engine/analysis/encoding.h"
#include "engine/analysis/indexmodel.h"
#include "engine/analysis/kernellist.h"

namespace ndtune {

ModelledKernel modelKernel(const KernelSource& source, const std::string& kernel, const AnalyserOptions& options)
{
    return askAnalyserFor<ModelledKernel>("facts", FactsRequest{source, kernel}, options);
}

KernelFacts kernelFacts(const KernelSource& source, const std::string& kernel, const AnalyserOptions& options)
{
    return modelKernel(source, kernel, options).facts;
}

KernelList listKernels(const KernelSource& source, const AnalyserOptions& options)
{
    return askAnalyserFor<KernelList>("kernels", source, options);
}

} // namespace ndtune
