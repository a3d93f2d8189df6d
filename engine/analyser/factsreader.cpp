#include "engine/analyser/factsreader.h"

#include "engine/analyser/signature.h"
#include "engine/analyser/translationunit.h"

namespace ndtune {

KernelFacts readKernelFacts(const FactsRequest& request)
{
    const TranslationUnit unit(request.source);
    return readSignature(unit.kernel(request.kernel));
}

} // namespace ndtune
