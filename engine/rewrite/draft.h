#pragma once

#include "engine/rewrite/rewriter.h"
#include "engine/rewrite/sourceedits.h"

#include <map>

namespace ndtune {

/// A kernel while it is being rewritten. Each rewrite adds its changes.
class Draft {
public:
    struct Parameter {
        bool addsRestrict = false;
        bool addsConst = false;
        std::string newName; ///< where a constant takes over its name
    };

    Draft(const AnalysedKernel& kernel, const OriginalLaunch& launch, const Recipe& recipe);

    const AnalysedKernel& kernel;
    const KernelTree& tree;
    const OriginalLaunch& launch;
    const Recipe& recipe;

    SourceEdits edits;
    std::vector<Parameter> parameters;
    std::vector<std::string> prologue; ///< declarations for the start of the kernel
    RewrittenKernel result;

    [[noreturn]] void refuse(RewriteKind kind, std::size_t offset, const std::string& reason) const;

    /// That name, or one like it, which the source and the options do not use. The same wish gives the same name.
    const std::string& name(const std::string& wish);
    /// One step of indentation, as the kernel has it.
    std::string indentation(std::size_t steps = 1) const;

    /// The kernel's parameters as they are now, with some more. Only the kernel itself takes their new names, and
    /// `restrict`, which carries over to what is inlined into it. Oclgrind cannot run an inlined function that has it.
    std::string parameterList(bool isKernel, const std::vector<std::string>& more = {}) const;
    /// Replaces text that may start or end inside an #if, whose directives then stay.
    void replaceAcrossConditionals(const SourceSpan& span, const std::string& text);

private:
    std::string printedParameter(std::size_t index, bool isKernel) const;

    std::map<std::string, std::string> m_names;
};

/// "float x", "float *x", "float x[4]".
std::string declarationOf(const std::string& type, const std::string& name,
                          const std::vector<std::uint64_t>& extents = {});

} // namespace ndtune
