#pragma once

#include "engine/analysis/analyserclient.h"
#include "engine/analysis/kernelsource.h"
#include "engine/data/elementtype.h"

#include <optional>
#include <string>
#include <vector>

namespace ndtune {

// The syntax tree of a kernel and of the functions that it calls, as plain values, for rewriting. Brackets and implicit
// conversions are left out.

/// Bytes of KernelTree::text.
struct SourceSpan {
    std::size_t begin = 0;
    std::size_t end = 0;

    bool contains(std::size_t offset) const { return offset >= begin && offset < end; }

    template <typename Archive>
    void serialize(Archive& archive)
    {
        archive(begin, end);
    }
};

struct TreeType {
    enum class Form { Number, Pointer, Array, Record, Image, Other };
    enum class Space { Private, Global, Local, Constant, Generic };

    Form form = Form::Other;
    // These three are of what a pointer or an image refers to, and otherwise of the value itself.
    Space space = Space::Private;
    bool readOnly = false;
    bool isVolatile = false;
    bool holdsPointer = false;        ///< is one, or has one among its members or elements
    bool holdsPrivatePointer = false; ///< likewise, one that may lead to a private variable

    template <typename Archive>
    void serialize(Archive& archive)
    {
        archive(form, space, readOnly, isVolatile, holdsPointer, holdsPrivatePointer);
    }
};

struct TreeNode {
    enum class Kind {
        Absent, ///< a part of a loop that is left out, or an empty statement
        Block,
        Declarations,
        Variable, ///< its only child, if any, is its initialiser
        If,
        For, ///< this and the next two have four children: start, condition, step and body
        While,
        Do,
        Switch,
        Return,
        Break,
        Continue,
        Jump, ///< a goto or a label
        Name,
        Call,
        Operator,
        Subscript,
        Member, ///< also a vector's components
        Cast,
        SizeOf,
        Other,
    };

    Kind kind = Kind::Absent;
    std::string text;     ///< an operator, or the name of a function or a variable
    SourceSpan span;      ///< with the whole of any macro use that it starts or ends in
    std::size_t at = 0;   ///< where its name or first token is written, or the macro use that brings it
    bool inMacro = false; ///< that token lies in a macro's body or arguments
    TreeType type;
    bool passedAsConst = false; ///< a pointer that is converted to a pointer to const
    bool hasUnrollHint = false;
    std::optional<std::size_t> variable; ///< absent for a name from outside the functions
    std::optional<std::size_t> function; ///< absent for a built-in function
    std::optional<std::int64_t> value;   ///< of a constant argument, factor or bound
    std::vector<TreeNode> children;

    bool isLoop() const { return kind == Kind::For || kind == Kind::While || kind == Kind::Do; }

    template <typename Archive>
    void serialize(Archive& archive)
    {
        archive(kind, text, span, at, inMacro, type, passedAsConst, hasUnrollHint, variable, function, value, children);
    }
};

struct TreeVariable {
    std::string name;
    TreeType type;
    std::optional<ElementType> number; ///< where it is a number or a vector
    /// Without its own qualifiers, and for an array without its extents: "__global const float *". Empty where the type
    /// cannot be written again.
    std::string typeText;
    std::string pointeeText; ///< a pointer's, without qualifiers
    std::vector<std::uint64_t> extents;
    bool isConst = false;
    bool isRestrict = false;
    SourceSpan span;
    std::size_t at = 0;
    bool inMacro = false;

    template <typename Archive>
    void serialize(Archive& archive)
    {
        archive(name, type, number, typeText, pointeeText, extents, isConst, isRestrict, span, at, inMacro);
    }
};

struct TreeFunction {
    std::string name;
    SourceSpan span; ///< with its attributes
    std::size_t at = 0;
    /// What stands between its brackets. Absent where a macro writes those, or the braces of its body.
    std::optional<SourceSpan> parameterList;
    std::vector<std::size_t> parameters; ///< among the tree's variables
    TreeNode body;

    template <typename Archive>
    void serialize(Archive& archive)
    {
        archive(name, span, at, parameterList, parameters, body);
    }
};

struct KernelTree {
    /// The source. Where a macro defines the kernel, a copy with the macro expanded is added after it, under a new
    /// name, and the tree is that copy's.
    std::string text;
    SourceSpan added;
    std::vector<TreeFunction> functions; ///< the kernel first
    std::vector<TreeVariable> variables;
    std::vector<SourceSpan> skipped;      ///< the branches of #if that are not compiled
    std::vector<SourceSpan> otherKernels; ///< the bodies of those that this one does not call
    /// Where the kernel is also declared or called.
    std::optional<std::size_t> declaredAt, calledAt;

    const TreeFunction& kernel() const { return functions.front(); }
    const TreeVariable& argument(std::size_t index) const { return variables[kernel().parameters[index]]; }

    template <typename Archive>
    void serialize(Archive& archive)
    {
        archive(text, added, functions, variables, skipped, otherKernels, declaredAt, calledAt);
    }
};

/// Throws AnalyserError, also for a kernel that has inline assembly or calls a function without a body, and Stopped.
KernelTree kernelTree(const KernelSource& source, const std::string& kernel, const AnalyserOptions& options = {});

} // namespace ndtune
