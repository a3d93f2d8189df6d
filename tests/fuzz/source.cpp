#include "engine/problem/includes.h"
#include "tests/fuzz/target.h"

NDTUNE_FUZZ_TARGET(bytes)
{
    FileStore files;
    files.add("k.cl", std::string(bytes));
    files.add("k.h", "#ifndef K_H\n#define K_H\n#include \"k.cl\"\n#endif\n");
    files.seal();
    const std::string text = expandIncludes("k.cl", "", {}, files);
    require(withoutWrapperMacro(text, "").size() == text.size(), "unwrapping moves no line or column");
}
